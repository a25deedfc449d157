//! A file has one path: normalised, and in a recorded run relative to the run's root.
//!
//! A compiler names a file in a way that may lead nowhere. A prefix map rewrites the start of a path, and clang drops
//! the folders that a path shares with its working folder. Both are undone here, and the file system and the list of
//! the files that the compiler read decide between the readings.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use super::symbol;

/// How the paths of one unit are spelt. The default only normalises them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Paths(Option<Arc<Layout>>);

/// Where a unit was compiled. All folders and files are absolute.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    pub(crate) root: String,
    pub(crate) compiled_in: String,
    /// Each real prefix, with what the compiler was told to write in its place.
    pub(crate) prefix_maps: Vec<(String, String)>,
    /// The files that the compiler read, as far as they are known.
    pub(crate) inputs: Arc<BTreeSet<String>>,
    /// Whether a relative path may start from a folder above `compiled_in`.
    pub(crate) drops_shared_folders: bool,
}

impl Paths {
    pub(crate) fn new(layout: Layout) -> Self {
        Self(Some(layout.into()))
    }

    /// A file outside the root keeps its absolute path.
    pub(crate) fn spell(&self, path: &str) -> String {
        self.spell_in("", path)
    }

    /// Where to open a file that the debug information names.
    pub(crate) fn locate(&self, folder: &str, path: &str) -> String {
        joined(self.0.as_ref().map_or("", |layout| &layout.root), &self.spell_in(folder, path))
    }

    /// For a path of the debug information, which names the working folder as the compiler wrote it.
    pub(crate) fn spell_in(&self, folder: &str, path: &str) -> String {
        let whole = joined(folder, path);
        // `<built-in>` is not a file.
        let Some(layout) = self.0.as_ref().filter(|_| !path.is_empty() && !path.starts_with('<')) else {
            return whole;
        };
        // A prefix map can make both relative to a third folder.
        let alone = (!folder.is_empty() && !folder.starts_with('/')).then_some(path);
        let written = if folder.is_empty() { path } else { &whole };
        match layout.find(written).or_else(|| layout.find(alone?)) {
            Some(file) => within(&layout.root, &file),
            // rustc's `library/core` is not in the folder that it runs in.
            None if symbol::is_system_file(&whole) => whole,
            None => within(&layout.root, &joined(&layout.compiled_in, &whole)),
        }
    }
}

impl Layout {
    /// The file that the compiler meant, if it exists.
    fn find(&self, written: &str) -> Option<String> {
        let unmap = |(real, shown): &(String, String)| {
            let rest = written.strip_prefix(shown).or_else(|| {
                // Normalising has removed the `./` that the map put there.
                (normalised(shown).is_empty() && !written.starts_with('/')).then_some(written)
            })?;
            Some(if rest.starts_with('/') { format!("{real}{rest}") } else { format!("{real}/{rest}") })
        };
        let names = [written.to_owned()].into_iter().chain(self.prefix_maps.iter().rev().filter_map(unmap));
        let mut readings: Vec<_> = names.map(|name| joined(&self.compiled_in, &name)).collect();
        if self.drops_shared_folders && !written.starts_with('/') {
            let ending = format!("/{}", normalised(written).trim_start_matches("../"));
            let above = Path::new(&self.compiled_in).ancestors().skip(1).filter_map(Path::to_str);
            readings.extend(above.map(|folder| joined(folder, written)));
            if !readings.iter().any(|file| self.inputs.contains(file)) {
                let mut inputs = self.inputs.iter().filter(|input| input.ends_with(&ending));
                readings.extend(inputs.next().filter(|_| inputs.next().is_none()).cloned());
            }
        }
        let read = readings.iter().position(|file| self.inputs.contains(file));
        let found = read.or_else(|| readings.iter().position(|file| Path::new(file).is_file()))?;
        Some(readings.swap_remove(found))
    }
}

/// An absolute path, relative to `root` if it leads in there, also by way of a link.
pub(crate) fn within(root: &str, file: &str) -> String {
    let inside = |file: &Path| Some(file.strip_prefix(root).ok()?.to_str()?.to_owned());
    let (file, name) = (Path::new(file), symbol::base_name(file));
    let real = || inside(&file.parent()?.canonicalize().ok()?.join(name));
    inside(file).or_else(real).unwrap_or_else(|| file.display().to_string())
}

fn joined(folder: &str, path: &str) -> String {
    let is_whole = folder.is_empty() || path.starts_with(['/', '\\']) || path.get(1..2) == Some(":");
    if is_whole { normalised(path) } else { normalised(&format!("{folder}/{path}")) }
}

/// With `/`, and without the `.` and `..` that can go.
fn normalised(path: &str) -> String {
    let clean = path_clean::clean(path.replace('\\', "/")).to_string_lossy().replace('\\', "/");
    if clean == "." { String::new() } else { clean }
}

/// For people. The standard library's sources are known by what follows the compiler's commit, and a package's by its name.
pub(crate) fn short(file: &str) -> &str {
    let tail = |start: &str| Some(file.split_once(start)?.1.split_once('/')?.1);
    tail("/rustc/").filter(|_| file.starts_with("/rustc/")).or_else(|| tail("/registry/src/")).unwrap_or(file)
}

/// Whether a file belongs to the toolchain or to a package that cargo fetched. Tables show the others first.
pub(crate) fn is_foreign(file: &str) -> bool {
    symbol::is_system_file(file) || file.contains("/registry/src/") || file.contains("/git/checkouts/")
}

/// The file's name up to its first dot, which a source, its object and its records share.
pub(crate) fn stem(path: &str) -> &str {
    symbol::base_name(path).split('.').next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paths(prefix_maps: &[(&str, &str)]) -> Paths {
        Paths::new(Layout {
            root: "/w/app".to_owned(),
            compiled_in: "/w/app/build".to_owned(),
            prefix_maps: prefix_maps.iter().map(|&(real, shown)| (real.into(), shown.into())).collect(),
            inputs: Arc::new(["/w/app/src/a.c", "/w/app/build/gen.c"].map(str::to_owned).into()),
            drops_shared_folders: true,
        })
    }

    #[test]
    fn a_recorded_path_is_relative_to_the_root() {
        for (written, spelt) in [
            ("../src/./x/../a.c", "src/a.c"),
            ("/w/app/src/a.c", "src/a.c"),
            ("src/a.c", "src/a.c"),
            ("gen.c", "build/gen.c"),
            ("../../application/b.h", "/w/application/b.h"),
            ("library/core/src/iter.rs", "library/core/src/iter.rs"),
            ("<built-in>", "<built-in>"),
            ("", ""),
        ] {
            assert_eq!(paths(&[]).spell(written), spelt);
        }
    }

    #[test]
    fn a_prefix_map_is_undone() {
        for (map, folder, written) in [
            (("/w/app", "."), "", "./src/a.c"),
            (("/w/app", "."), "./build", "./src/a.c"),
            (("/w/app", "."), "./build", "../src/a.c"),
            (("/w/app", ""), "/build", "/src/a.c"),
            (("/w/app/", ""), "build", "src/a.c"),
            (("/w/app", "/usr/src/app"), "/usr/src/app", "src/a.c"),
            (("../src", "lib"), "", "lib/a.c"),
        ] {
            assert_eq!(paths(&[map]).spell_in(folder, written), "src/a.c", "{map:?} {folder} {written}");
        }
    }

    #[test]
    fn an_imported_path_is_only_normalised() {
        let spell = |path| Paths::default().spell(path);
        assert_eq!(
            [spell("../x/../a.c"), spell(r"C:\w\.\a.c"), spell("/../a")],
            ["../a.c", "C:/w/a.c", "/a"]
        );
    }
}
