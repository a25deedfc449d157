//! How one remark is to be counted: by its tag and its pass, then by its entry, then by its text.

use super::table::{Entry, GroupEnd, Pattern, Topic};
use super::tag::Tag;
use crate::data::{Kind, Role};
use crate::{Category, Outcome};

/// What a remark does among its neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    /// Nothing: it is an analysis, or about one instruction.
    Aside,
    /// It decides the site that it names.
    Verdict,
    /// The same, in a pass whose other reasons come in groups.
    Loop,
    /// It names the region that the reasons after it are about.
    Opener,
    AfterOpener,
    BeforeCloser,
    /// It names the loop that the reasons before it are about.
    Closer,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Meaning {
    topic: Option<&'static str>,
    pub(crate) detail: Option<&'static str>,
    description: &'static str,
    pub(crate) outcome: Outcome,
    pub(crate) category: Category,
    pub(crate) role: Role,
    /// Set if this remark is itself an end of a group.
    frame: Option<GroupEnd>,
    /// Set if its pass makes groups.
    framing: Option<GroupEnd>,
    stands_alone: bool,
    details: &'static [Entry],
    /// The text that would make this note a reason.
    if_reason: Option<&'static Pattern>,
}

impl Meaning {
    pub(crate) fn new(topic: Option<&'static Topic>, entry: Option<&'static Entry>, tag: Tag) -> Self {
        let outcome = match tag {
            _ if topic.is_some_and(|topic| topic.only_notes) => Outcome::Note,
            Tag::Passed => Outcome::Accepted,
            Tag::Missed => Outcome::Rejected,
            Tag::Analysis => Outcome::Note,
        };
        let role = match entry.and_then(Entry::outcome).unwrap_or(outcome) {
            Outcome::Note => Role::Analysis,
            _ => topic.and_then(|topic| topic.role).unwrap_or_default(),
        };
        let by_tag = Self {
            topic: topic.map(|topic| &*topic.topic),
            detail: None,
            description: "",
            outcome,
            category: Category::Other,
            role,
            frame: None,
            framing: topic.and_then(|topic| topic.named_by),
            stands_alone: false,
            details: &[],
            if_reason: topic.and_then(|topic| topic.reasons.as_ref()).filter(|_| outcome == Outcome::Note),
        };
        entry.map_or(by_tag, |entry| by_tag.with(entry))
    }

    pub(crate) fn depends_on_text(&self) -> bool {
        !self.details.is_empty() || self.if_reason.is_some()
    }

    /// With what `message` adds: that it is a reason, or a finer one.
    pub(crate) fn refined(self, message: &str) -> Self {
        if self.if_reason.is_some_and(|reason| reason.regex().is_match(message)) {
            return Self { outcome: Outcome::Rejected, role: Role::Verdict, ..self };
        }
        let detail = self.details.iter().find(|detail| detail.is_in(message));
        detail.map_or(self, |detail| Self { detail: Some(&detail.name), ..self.with(detail) })
    }

    pub(crate) fn part(&self) -> Part {
        let is_reason = self.outcome == Outcome::Rejected && !self.stands_alone;
        match (self.frame, self.framing) {
            (Some(GroupEnd::Opens), _) => Part::Opener,
            (Some(GroupEnd::Closes), _) => Part::Closer,
            _ if self.role != Role::Verdict => Part::Aside,
            (_, Some(GroupEnd::Opens)) if is_reason => Part::AfterOpener,
            (_, Some(GroupEnd::Closes)) if is_reason => Part::BeforeCloser,
            (_, Some(GroupEnd::Closes)) if self.outcome != Outcome::Note => Part::Loop,
            _ => Part::Verdict,
        }
    }

    pub(crate) fn kind(&self, pass: &str, name: &str) -> Kind {
        Kind {
            topic: self.topic.filter(|topic| *topic != pass).map(str::to_owned),
            detail: self.detail.map(str::to_owned),
            outcome: self.outcome,
            category: self.category,
            role: self.role,
            description: self.description.to_owned(),
            ..Kind::new(pass, name)
        }
    }

    fn with(self, entry: &'static Entry) -> Self {
        Self {
            description: &entry.about,
            outcome: entry.outcome().unwrap_or(self.outcome),
            category: entry.category().unwrap_or(self.category),
            role: entry.role.unwrap_or(self.role),
            frame: entry.group,
            stands_alone: self.stands_alone || entry.stands_alone,
            details: &entry.details,
            if_reason: None,
            ..self
        }
    }
}
