//! Messages at lines of the source: for editors, and as GitHub's workflow commands.

use std::io::{self, Write};

use strum::IntoStaticStr;

use super::phrases;
use super::printable::printable;
use crate::data::Place;
use crate::data::function::Text;
use crate::model::SiteInfo;

pub(crate) struct Annotation {
    pub(super) level: Level,
    /// The sort of finding, as in `inline/lost`.
    pub(super) rule: String,
    /// The file is empty where it is about the whole run.
    pub(super) at: Place<Text>,
    pub(super) message: String,
    /// The same for this finding in any later run.
    pub(super) fingerprint: String,
    pub(super) waiver: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Level {
    Error,
    Warning,
    Note,
}

impl Annotation {
    /// About the whole run.
    pub(super) fn new(level: Level, rule: &str, message: String) -> Self {
        Self {
            level,
            rule: rule.to_owned(),
            at: Place::default(),
            fingerprint: message.clone(),
            message,
            waiver: None,
        }
    }

    /// `what` follows the site's topic in the rule's name.
    pub(super) fn of_site(level: Level, site: &SiteInfo, what: &str, account: &str) -> Self {
        Self {
            level,
            rule: format!("{}/{what}", site.kind().topic()),
            at: site.at.clone(),
            message: format!("{}: {account}", phrases::subject(site)),
            fingerprint: site.id.to_string(),
            waiver: None,
        }
    }

    pub(super) fn of_warnings<'w>(
        warnings: impl IntoIterator<Item = &'w String>,
    ) -> impl Iterator<Item = Self> {
        warnings.into_iter().map(|warning| Self::new(Level::Warning, "run", warning.clone()))
    }

    pub(super) fn text(&self) -> String {
        let waiver = self.waiver.as_ref().map(|because| format!(" (waived: {because})")).unwrap_or_default();
        format!("{}{waiver}", self.message)
    }
}

/// `file:line:column: warning: message [rule]`.
pub(super) fn gnu(all: &[Annotation], out: &mut dyn Write) -> io::Result<()> {
    all.iter().try_for_each(|it| {
        let place = if it.at.file.is_empty() { "optstat".to_owned() } else { phrases::place(&it.at) };
        let line = format!("{place}: {}: {} [{}]", <&str>::from(it.level), it.text(), it.rule);
        // A runner would take a line that starts with `::` for a command.
        writeln!(out, "{}", printable(line.trim_start_matches([':', ' '])))
    })
}

pub(super) fn github(all: &[Annotation], out: &mut dyn Write) -> io::Result<()> {
    let data = |text: &str| printable(text).replace('%', "%25");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    all.iter().try_for_each(|it| {
        let Place { file, line, column } = &it.at;
        let properties = [
            (!file.is_empty()).then(|| format!("file={}", property(file))),
            (*line > 0).then(|| format!("line={line}")),
            (*column > 0).then(|| format!("col={column}")),
            Some(format!("title={}", property(&it.rule))),
        ];
        let level = if it.level == Level::Note { "notice" } else { it.level.into() };
        writeln!(
            out,
            "::{level} {}::{}",
            properties.into_iter().flatten().collect::<Vec<_>>().join(","),
            data(&it.text())
        )
    })
}
