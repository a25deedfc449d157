//! A unit's compilation as one call of a C or C++ driver, with no output of its own. Any such driver can make it.

use serde::{Deserialize, Serialize};

use super::arguments::{file_name, owned, starts, without};
use super::job::Invocation;

/// The word after one of these is its value. Those of the preprocessor come first.
const PREPROCESSING: [&str; 12] = [
    "-D",
    "-U",
    "-I",
    "-include",
    "-imacros",
    "-isystem",
    "-iquote",
    "-idirafter",
    "-isysroot",
    "-iprefix",
    "-F",
    "-Xpreprocessor",
];
const WITH_VALUE: [&str; 9] =
    ["-x", "-B", "-mllvm", "-Xclang", "-Xassembler", "-target", "-arch", "--param", "--sysroot"];
/// Options that choose or name an output, or that are the linker's: with a value in the next word, and by their start.
const DROPPED_PAIRS: [&str; 17] = [
    "-o",
    "-MF",
    "-MT",
    "-MQ",
    "-MJ",
    "-dumpdir",
    "-dumpbase",
    "-dumpbase-ext",
    "-aux-info",
    "--serialize-diagnostics",
    "-Xlinker",
    "-L",
    "-l",
    "-T",
    "-u",
    "-z",
    "-framework",
];
const DROPPED_STARTS: [&str; 17] = [
    "-o",
    "-M",
    "-Wp,-M",
    "-Wl,",
    "-Wa,-a",
    "-l",
    "-L",
    "-shared",
    "-static",
    "-fuse-ld",
    "-save-temps",
    "-fdump-",
    "-fopt-info",
    "-fsave-optimization-record",
    "-foptimization-record",
    "-ftime-trace=",
    "-fdeps-",
];
const DROPPED: [&str; 7] = ["-c", "-S", "-v", "-s", "-pie", "-no-pie", "-rdynamic"];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct DriverCall {
    /// The driver and its options.
    pub(crate) call: Invocation,
    pub(crate) source: String,
}

impl DriverCall {
    /// `call` is of a driver, and may compile more than `source`, or link.
    pub(crate) fn new(call: Invocation, source: &str) -> Self {
        let (mut arguments, mut words) = (Vec::new(), call.arguments.iter());
        while let Some(word) = words.next() {
            if PREPROCESSING.contains(&&**word) || WITH_VALUE.contains(&&**word) {
                // The recording's own shims are no part of the build.
                let value =
                    words.next().filter(|value| word != "-B" || !super::shims::has_shims(value.as_ref()));
                arguments.extend(value.into_iter().flat_map(|value| [word.clone(), value.clone()]));
            } else if DROPPED_PAIRS.contains(&&**word) {
                words.next();
            } else if word.starts_with('-') && !starts(word, &DROPPED_STARTS) && !DROPPED.contains(&&**word) {
                arguments.push(word.clone());
            }
        }
        Self { call: Invocation { arguments, ..call }, source: source.to_owned() }
    }

    /// `action` is `-c`, `-S` or `-E`. Another compiler warns of other things, which must not become errors.
    pub(crate) fn making(&self, action: &str, output: &str) -> Invocation {
        let arguments =
            [self.call.arguments.clone(), owned(["-w", action, &self.source, "-o", output])].concat();
        Invocation { arguments, ..self.call.clone() }
    }

    /// The options that still matter once the source is preprocessed.
    pub(crate) fn later_options(&self) -> Vec<String> {
        let pairs = [&PREPROCESSING[..], &["-x"]].concat();
        without(
            &self.call.arguments,
            &pairs,
            &[&PREPROCESSING[..], &["-x", "-W", "-ffile-prefix-map", "-fdebug-prefix-map"]].concat(),
        )
    }

    pub(crate) fn is_cpp(&self) -> bool {
        let language = super::arguments::values(&self.call.arguments, "-x").pop();
        language.map_or_else(
            || is_cpp_driver(&self.call.program) || !self.source.ends_with(".c"),
            |it| it.contains("++"),
        )
    }
}

/// A driver's call that links, without its output and its sources. `None` if it links the objects of rustc.
pub(crate) fn linking(call: &Invocation) -> Option<Invocation> {
    const SOURCES: [&str; 12] =
        [".c", ".cc", ".cp", ".cpp", ".cxx", ".c++", ".C", ".m", ".mm", ".i", ".s", ".S"];
    let pairs =
        [&PREPROCESSING[..], &["-o", "-x", "-MF", "-MT", "-MQ", "-MJ", "-dumpdir", "-dumpbase"]].concat();
    let mut arguments = without(
        &call.arguments,
        &pairs,
        &["-M", "-Wl,-Map", "-Wl,--dependency-file", "-save-temps", "-ftime-trace"],
    );
    arguments.retain(|word| word.starts_with('-') || !SOURCES.iter().any(|ending| word.ends_with(ending)));
    let is_rust = arguments.iter().any(|word| word.ends_with(".rlib") || word.ends_with(".rcgu.o"));
    (!is_rust).then(|| Invocation { arguments, ..call.clone() })
}

pub(crate) fn is_library(link: &Invocation) -> bool {
    super::arguments::has(&link.arguments, &["-shared", "-dynamiclib", "-r"])
}

/// The name that a shared library gives itself.
pub(crate) fn soname(link: &Invocation) -> Option<String> {
    let options = link.arguments.iter().filter_map(|word| word.strip_prefix("-Wl,"));
    options
        .flat_map(|list| list.split([',', '=']))
        .skip_while(|word| !word.ends_with("-soname"))
        .nth(1)
        .map(str::to_owned)
}

/// `driver`, or its sibling for C++ where the call that it is to make was of such a driver.
pub(crate) fn counterpart(driver: &str, replaced: &str) -> String {
    let (name, siblings) = (file_name(driver), [("clang", "clang++"), ("gcc", "g++"), ("cc", "c++")]);
    let folder = match &driver[..driver.len() - name.len()] {
        "" => String::new(),
        // The calls run in other folders.
        folder => super::arguments::word(std::path::absolute(folder).unwrap_or_default().join("")),
    };
    let (wanted, has) = (is_cpp_driver(replaced), is_cpp_driver(name));
    let swaps = siblings
        .into_iter()
        .filter(|_| wanted != has)
        .map(|(c, cpp)| if wanted { (c, cpp) } else { (cpp, c) });
    let swapped =
        swaps.filter(|(from, _)| name.contains(from)).map(|(from, to)| name.replacen(from, to, 1)).next();
    folder + &swapped.unwrap_or_else(|| name.to_owned())
}

pub(crate) fn is_cpp_driver(program: &str) -> bool {
    file_name(program).contains("++")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_options_of_the_compilation_stay() {
        let arguments =
            shlex::split("-O2 -I inc -DX -MD -MF a.d a.c b.c -include c.c -mllvm -x=1 -o app -lm -Wl,-s x.o")
                .unwrap();
        let call = DriverCall::new(Invocation { arguments, ..Invocation::default() }, "a.c");
        assert_eq!(
            call.making("-c", "o").arguments.join(" "),
            "-O2 -I inc -DX -include c.c -mllvm -x=1 -w -c a.c -o o"
        );
    }
}
