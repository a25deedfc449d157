//! The suffixes that compilers give to the copies and parts that they make of a function.

const CLONE_WORDS: [&str; 22] = [
    "llvm",
    "isra",
    "part",
    "constprop",
    "cold",
    "lto_priv",
    "localalias",
    "specialized",
    "__uniq",
    "__part",
    "argprom",
    "argelim",
    "retelim",
    "memprof",
    "simdclone",
    "_omp_fn",
    "_loopfn",
    "omp_outlined",
    "omp_outlined_debug__",
    "default",
    "resolver",
    "ifunc",
];

/// The targets of `target_clones`, which a version may follow, as in `avx512f`.
const TARGETS: [&str; 14] = [
    "avx",
    "sse",
    "ssse",
    "mmx",
    "popcnt",
    "fma",
    "bmi",
    "aes",
    "pclmul",
    "vpclmulqdq",
    "xop",
    "gfni",
    "cmov",
    "f16c",
];

/// The function that `symbol` is a copy of: `f` for `f.isra.0`, `f.avx2.1` or `f.llvm.123`.
pub(crate) fn original(symbol: &str) -> &str {
    let Some((start, _)) = symbol.split_once('.') else { return symbol };
    if start == "llvm" {
        return symbol;
    }
    // A mangled name has no dot of its own, unless rustc put one in an escape.
    let is_mangled = ["_Z", "__Z", "_R", "__R"].iter().any(|prefix| start.starts_with(prefix));
    if is_mangled && !start.contains([' ', '(']) && !start.contains("$LT$") && !start.contains("$u7b$") {
        return start;
    }
    let mut name = symbol;
    while let Some((before, word)) = name.rsplit_once('.') {
        if before.is_empty() || !is_suffix(word) {
            break;
        }
        name = before;
    }
    name
}

fn is_suffix(word: &str) -> bool {
    let is_target = |target: &&str| {
        word.strip_prefix(target)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    (!word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit()))
        || CLONE_WORDS.contains(&word)
        || TARGETS.iter().any(is_target)
        // A whole processor on x86, and a list of features on AArch64.
        || word.starts_with("arch_")
        || word.strip_prefix("_M").is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_lowercase()))
}
