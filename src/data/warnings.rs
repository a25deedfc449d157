//! What was skipped or doubtful when a run was recorded or read.

#[derive(Clone, Debug, Default)]
pub(crate) struct Warnings {
    pub(crate) messages: Vec<String>,
    /// Some records were lost. Gates fail on such a run.
    pub(crate) incomplete: bool,
}

impl Warnings {
    /// Reports something that leaves the counts whole.
    pub(crate) fn warn(&mut self, message: impl ToString) {
        self.messages.push(message.to_string());
    }

    /// Reports lost records.
    pub(crate) fn damage(&mut self, message: impl ToString) {
        self.warn(message);
        self.incomplete = true;
    }

    pub(crate) fn add(&mut self, more: &Self) {
        self.messages.extend(more.messages.iter().cloned());
        self.incomplete |= more.incomplete;
    }

    pub(crate) fn iter(&self) -> std::slice::Iter<'_, String> {
        self.messages.iter()
    }
}
