//! A log's lines as the compiler printed them, without what terminals and CI services add.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

static COLOUR: LazyLock<Regex> = LazyLock::new(|| Regex::new("\x1b\\[[0-9;]*[mK]").expect("a valid pattern"));
/// A time of day, perhaps with a date. GitHub's command line puts the job and the step before it, and GitLab
/// the stream after it.
static STAMP: LazyLock<Regex> = LazyLock::new(|| {
    let time = r"(?:[0-9]{4}-[0-9]{2}-[0-9]{2}[T ])?[0-9]{2}:[0-9]{2}:[0-9]{2}(?:[.,][0-9]+)?(?:Z|[+-][0-9]{2}:?[0-9]{2})?";
    Regex::new(&format!(r"^(?:[^\t]*\t[^\t]*\t)?\x{{feff}}?\[?{time}\]?(?: [0-9a-f]{{2}}[OE])?[ +]?"))
        .expect("a valid pattern")
});

pub(crate) fn without_colour(line: &str) -> Cow<'_, str> {
    COLOUR.replace_all(line, "")
}

pub(crate) fn without_stamp(line: &str) -> &str {
    &line[STAMP.find(line).map_or(0, |stamp| stamp.end())..]
}
