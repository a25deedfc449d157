//! A loop as the user knows it, and moving a site there.

use super::verdict::OpenSite;
use crate::data::function::Text;
use crate::data::{Batch, Place, Site, Strings, Sym};
use crate::machine::{Lookup, Name};
use crate::names::symbol;

pub(super) const VECTORISER: &str = "loop-vectorize";

/// The symbol of a loop's function, and its place.
pub(super) type Home = (Text, Place<Text>);

/// Whether the code has a loop at the site's place. It is known to be gone only if its function is.
pub(super) fn is_in_code(site: &Site, strings: &Strings, code: &Lookup) -> Option<bool> {
    let (function, at) = (Name::of_function(site, strings), strings.place(site.key.at));
    let is_gone = || {
        code.has_lines()
            && code.bodies(function).next().is_none()
            && code.code_at(function, at).next().is_none()
    };
    if code.loops_at(function, at).is_empty() {
        (site.key.function != Sym::NONE && is_gone()).then_some(false)
    } else {
        Some(true)
    }
}

pub(super) fn moved(mut open: OpenSite, (function, at): &Home, run: &mut Batch) -> OpenSite {
    let (site, strings) = (&mut open.site, &mut run.strings);
    let place = Place { file: strings.intern(&at.file), line: at.line, column: at.column };
    let evidence = match place == site.key.at {
        true => "The remark names no function; the machine code has the loop in this one".to_owned(),
        false => {
            format!("The remark is at {}; the machine code has that loop here", strings.place(site.key.at))
        }
    };
    if place != site.key.at || site.key.function == Sym::NONE {
        site.evidence = strings.intern(&evidence);
    }
    (site.verdict.key.function, site.verdict.key.at, site.verdict.key.number) =
        (strings.intern(function), place, 0);
    site.names = [strings.intern(&symbol::bare(function)), Sym::NONE];
    open
}
