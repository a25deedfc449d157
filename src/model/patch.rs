//! The lines that a unified diff touches. A patch that may not be whole is refused, since a gate would pass on it.

use std::path::Path;

use diffy::patch_set::{FileOperation, FilePatch, ParseOptions, PatchSet};
use diffy::{Hunk, Line};

use crate::data::FileError;
use crate::data::touched::{Lines, Touched};
use crate::names::path::Paths;

const ADVICE: &str = "use the whole output of `git diff --no-color`";

pub(crate) fn touched(path: &Path, patch: &str) -> Result<Touched, FileError> {
    let patch = patch.replace("\r\n", "\n") + "\n";
    let refuse = |cause: &str| FileError::new(path, format!("{cause}; {ADVICE}"));
    let is_gits = patch.lines().any(|line| line.starts_with("diff --git "));
    if patch.trim().is_empty() {
        return Err(refuse("the patch is empty"));
    } else if patch.contains("\r+++ ") {
        return Err(FileError::at(path, 1, FileError::BARE_CR));
    } else if !is_gits && !patch.contains("\n+++ ") {
        return Err(refuse("not a unified diff"));
    }
    let mut sides = <[Lines; 2]>::default();
    let whole = patch.strip_suffix("\n\n").map_or(&*patch, |_| &patch[..patch.len() - 1]);
    for file in
        PatchSet::parse(whole, if is_gits { ParseOptions::gitdiff() } else { ParseOptions::unidiff() })
    {
        let file = file.map_err(|error| {
            let error = error.to_string();
            let (place, cause) = error.rsplit_once(": ").unwrap_or(("", &error));
            // The place of a file in the patch, and then that of the fault in the file's part.
            let offset = place
                .split("byte ")
                .skip(1)
                .map(|rest| rest.split(':').next()?.parse::<usize>().ok())
                .sum::<Option<usize>>();
            let line = offset.and_then(|offset| Some(whole.get(..offset)?.matches('\n').count() + 1));
            FileError { line, ..refuse(&format!("the patch is cut or damaged ({cause})")) }
        })?;
        add(&file, &mut sides).map_err(refuse)?;
    }
    Ok(Touched { sides: sides.into(), side: 1 })
}

fn add(file: &FilePatch<str>, sides: &mut [Lines; 2]) -> Result<(), &'static str> {
    let Some(patch) = file.patch().as_text() else { return Ok(()) };
    let is_edit =
        matches!(file.operation(), FileOperation::Modify { .. }) && file.old_mode() == file.new_mode();
    if patch.hunks().is_empty() && (is_edit || patch.modified().is_some()) {
        return Err("the patch is cut: a file has no changed lines");
    }
    for hunk in patch.hunks() {
        if hunk.lines().iter().all(|line| matches!(line, Line::Context(_))) {
            return Err("a hunk of the patch has no line that starts with + or -");
        }
        for (side, (name, prefix)) in
            [(patch.original(), "a/"), (patch.modified(), "b/")].into_iter().enumerate()
        {
            let name = name.unwrap_or_default().trim_end();
            let name = Paths::default().spell(name.strip_prefix(prefix).unwrap_or(name));
            sides[side].entry(name).or_default().extend(changed(hunk, side));
        }
    }
    Ok(())
}

/// The lines of one side that a hunk changes. Where only the other side has lines, it touches the two around them.
fn changed(hunk: &Hunk<str>, side: usize) -> Vec<std::ops::RangeInclusive<u32>> {
    let range = [hunk.old_range(), hunk.new_range()][side];
    // An empty side is numbered by the line before it.
    let (mut next, mut ranges) = ((range.start() as u32).saturating_add(range.is_empty().into()), Vec::new());
    let is_context = |line: &Line<str>| matches!(line, Line::Context(_));
    for lines in hunk.lines().chunk_by(|a, b| is_context(a) == is_context(b)) {
        let is_ours =
            |line: &&Line<str>| !matches!((line, side), (Line::Insert(_), 0) | (Line::Delete(_), 1));
        let end = next.saturating_add(lines.iter().filter(is_ours).count() as u32);
        ranges.extend(
            (!is_context(&lines[0]))
                .then(|| if end == next { next.saturating_sub(1)..=next } else { next..=end - 1 }),
        );
        next = end;
    }
    ranges
}

#[cfg(test)]
mod tests {
    use super::*;

    const PATCH: &str = "diff --git a/a.c b/b.c\nrename from a.c\nrename to b.c\n--- a/a.c\n+++ b/b.c\n@@ -2,4 +2,5 @@ f\n a\n-b\n+++ c\n+e\n\n d\n\
        @@ -20 +20,0 @@\n-gone\ndiff --git \"a/caf\\303\\251.c\" \"b/caf\\303\\251.c\"\nnew file mode 100644\n--- /dev/null\n\
        +++ \"b/caf\\303\\251.c\"\n@@ -0,0 +1 @@\n+new\n";

    #[test]
    fn a_patch_touches_its_lines_on_both_sides_and_those_around_a_gap() {
        let in_log = format!("$ git diff\n{PATCH}done\n");
        let padded = PATCH.replace(".c\n", ".c \n");
        for patch in
            [PATCH.to_owned(), padded, PATCH.replace('\n', "\r\n"), PATCH.trim_end().to_owned(), in_log]
        {
            let [old, new] = &*touched(Path::new("p"), &patch).unwrap().sides;
            assert_eq!(
                [&old["a.c"], &new["b.c"], &new["café.c"]],
                [&vec![3..=3, 20..=20], &vec![3..=4, 20..=21], &vec![1..=1]]
            );
        }
    }

    #[test]
    fn a_patch_that_may_not_be_whole_is_refused() {
        let words = "--- a/a.c\n+++ b/a.c\n@@ -1,1 +1,1 @@\n  x = [-1-]{+2+};\n";
        let cut = |end: &str| &PATCH[..PATCH.find(end).unwrap()];
        for patch in [
            "",
            "\n",
            words,
            cut("@@ -2"),
            cut("+e"),
            cut("-gone"),
            "diff --git a/a.c b/a.c\nindex 1..2 100644\n",
        ] {
            assert!(touched(Path::new("p"), patch).is_err(), "{patch}");
        }
        assert_eq!(touched(Path::new("p"), cut("+e")).unwrap_err().line, Some(1));
    }
}
