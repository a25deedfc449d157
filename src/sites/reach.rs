//! The lines that each site depends on beside its own, by which a patch is known to touch it.

use rustc_hash::FxHashMap;

use super::verdict::OpenSite;
use crate::data::function::Text;
use crate::data::{Batch, Place, Reach, Site, Strings};
use crate::machine::{Lookup, Name};

pub(super) fn add(run: &mut Batch, sites: &mut [OpenSite], code: &Lookup) {
    let mut bodies = FxHashMap::default();
    for OpenSite { site, history } in sites {
        let (strings, rows) = (&run.strings, history.iter().map(|(row, _)| row));
        let in_code = match () {
            () if code.is_empty() => None,
            () if !site.key.is_call() => of_loop(site, strings, code),
            () => bodies
                .entry(site.key.callee)
                .or_insert_with(|| of_body(site, strings, code))
                .clone()
                .or_else(|| of_frames(site, strings, code)),
        };
        // Remarks point at the start of a callee, and at the instruction in a loop that is at fault.
        let callees = rows
            .clone()
            .flat_map(|row| &strings[row.args])
            .filter(|arg| &strings[arg.key] == "Callee")
            .map(|arg| arg.at);
        let reasons =
            rows.map(|row| row.at).filter(|at| at.file == site.key.at.file && at.line > site.key.at.line);
        let remarked: Vec<Place> = if site.key.is_call() {
            callees.take(1).collect()
        } else {
            [site.key.at].into_iter().chain(reasons).collect()
        };
        let in_code =
            in_code.map(|it| Reach { file: run.strings.intern(&it.file), first: it.first, last: it.last });
        let remarked = remarked.into_iter().map(|at| Reach { file: at.file, first: at.line, last: at.line });
        site.reach = joined(in_code.into_iter().chain(remarked)).unwrap_or_default();
    }
}

/// All the lines in the file of the first.
fn joined<File: PartialEq>(all: impl Iterator<Item = Reach<File>>) -> Option<Reach<File>> {
    all.filter(|lines| lines.first != 0).reduce(|all, more| match all.file == more.file {
        true => Reach { first: all.first.min(more.first), last: all.last.max(more.last), ..all },
        false => all,
    })
}

fn of_body(site: &Site, strings: &Strings, code: &Lookup) -> Option<Reach<Text>> {
    let bodies = code.bodies(Name::of_callee(site, strings)).map(|index| &code.functions[index]);
    joined(bodies.take(1).map(|it| Reach {
        file: it.at.file.clone(),
        first: it.at.line,
        last: it.last_line(),
    }))
}

fn of_frames(site: &Site, strings: &Strings, code: &Lookup) -> Option<Reach<Text>> {
    let frames = code.frames_at(
        Name::of_function(site, strings),
        Name::of_callee(site, strings),
        strings.place(site.key.at),
    );
    joined(frames.take(4).map(|(function, frame)| code.frame_lines(function)[frame].clone()))
}

fn of_loop(site: &Site, strings: &Strings, code: &Lookup) -> Option<Reach<Text>> {
    let at = strings.place(site.key.at);
    let last_lines = code.loops_at(Name::of_function(site, strings), at).into_iter().filter_map(
        |((function, entry), branch)| {
            let body = &code.functions[function].body;
            // The inlined call, if any, in whose source the loop is written.
            let mut levels =
                [branch.within].into_iter().chain(body.frames(branch.within).map(|(_, frame)| frame.within));
            let level =
                levels.find(|&level| body.place_in(level, branch).is_some_and(|it| it.line == at.line))?;
            let file = body.place_in(level, branch)?.file;
            let inside =
                body.spans.iter().filter(|span| body.nest(span.in_loop).any(|outer| outer as usize == entry));
            inside
                .filter_map(|span| body.place_in(level, span))
                .filter(|it| it.file == file)
                .map(|it| it.line)
                .max()
        },
    );
    last_lines.max().map(|last| Reach { file: at.file.into(), first: at.line, last })
}
