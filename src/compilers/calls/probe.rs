//! Telling the compilations that only test the compiler from those of the program.

use std::path::Path;

use super::arguments::is_stream;

/// Parts of the paths that build systems compile their probes from.
const PATHS: [&str; 8] = [
    "/conftest.",
    "/CMakeTmp/",
    "/CMakeScratch/",
    "/CompilerId",
    "CompilerABI.",
    "/meson-private/",
    "/flag_check.",
    "detect_compiler_family.",
];
/// Whole words in the names that other configure scripts give theirs.
const WORDS: [&str; 10] =
    ["test", "ztest", "try", "probe", "check", "conf", "config", "tmp", "temp", "dummy"];

/// Known before it is compiled.
pub(crate) fn is_probe(folder: &str, source: &str) -> bool {
    let path = if source.starts_with('/') { source.to_owned() } else { format!("{folder}/{source}") };
    ["-", "/dev/null"].contains(&source) || is_stream(source) || PATHS.iter().any(|part| path.contains(part))
}

/// Known only afterwards: the build deleted it, and its name has no word but those of probes.
pub(crate) fn was_probe(source: &Path) -> bool {
    let name = source.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let mut words = name.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty());
    let is_named_so = match (words.next(), words.next_back()) {
        (Some(only), None) => WORDS.contains(&only),
        // `tmp.X7aQ` and `qemu-conf`, but not `test_vectors`.
        (Some(first), Some(last)) => first == "tmp" || ["conf", "probe", "tmp", "temp"].contains(&last),
        _ => false,
    };
    is_named_so && !source.exists()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deleted_source_is_a_probe_only_by_its_whole_name() {
        let probes = ["ztest4711.c", "try.c", "qemu-conf.c", "tmp.X7aQ.c"];
        for name in probes.iter().chain(&["geometry.c", "test_vectors.c", "checksum.c", "config_gen.c"]) {
            assert_eq!(was_probe(&Path::new("/deleted").join(name)), probes.contains(name), "{name}");
        }
    }
}
