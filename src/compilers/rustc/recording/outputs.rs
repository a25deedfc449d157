//! The files that a call of rustc writes.

use super::codegen::Codegen;
use crate::compilers::calls::arguments::{file_name, has, owned, path, stem, values, without, word};
use crate::compilers::calls::job::{CODE, Invocation, Job, Library};
use crate::compilers::calls::plan::{Keep, Plan};

/// Tells the linker's shim where to copy the crate's objects, which rustc deletes after the link.
pub(crate) const OBJECTS: &str = "OPTSTAT_OBJECTS";
pub(crate) const OBJECT_ENDING: &str = ".rcgu.o";

const PAIRS: [&str; 5] = ["-o", "--out-dir", "--emit", "--json", "--error-format"];
const JOINED: [&str; 5] = ["-o", "--out-dir=", "--emit=", "--json=", "--error-format="];

pub(crate) struct Outputs<'w> {
    words: &'w [String],
    /// The crate's name with cargo's hash.
    key: String,
    pub(crate) types: Vec<&'w str>,
    /// Each kind of output, with its file where the call names one.
    emitted: Vec<(&'w str, Option<&'w str>)>,
}

impl<'w> Outputs<'w> {
    pub(crate) fn new(words: &'w [String], name: &str, codegen: &Codegen) -> Self {
        let types = values(words, "--crate-type").into_iter().flat_map(|list| list.split(',')).collect();
        Self {
            words,
            key: format!("{name}{}", codegen.get("extra-filename").unwrap_or_default()),
            types: if has(words, &["--test"]) { vec!["test"] } else { types },
            emitted: emitted(words),
        }
    }

    pub(crate) fn library(&self, call: &Invocation) -> Library {
        let externs = values(self.words, "--extern").into_iter();
        let externs = externs.filter(|file| file.ends_with(".rlib") || file.ends_with(".rmeta"));
        Library {
            key: self.key.clone(),
            uses: externs.map(|file| key_of(file.rsplit('=').next().unwrap_or(file)).to_owned()).collect(),
            file: if self.emits("link") { self.linked() } else { self.file("obj", "", ".o") },
            is_by_build_tool: call.variable("CARGO_CRATE_NAME").is_some(),
            is_member: call.variable("CARGO_PRIMARY_PACKAGE").is_some(),
        }
    }

    /// Has `plan` keep the crate's objects and the list of the files that it read. Returns the flags for that.
    pub(crate) fn keep(&self, job: &Job, plan: &mut Plan) -> Vec<String> {
        let folder = format!("{}/{CODE}", job.folder);
        let is_archive = |kind: &&str| ["lib", "rlib", "staticlib"].contains(kind);
        if !self.emits("link") {
            // Several codegen units give `a.UNIT.rcgu.o` in place of `a.o`.
            let object = self.file("obj", "", ".o");
            let units = (word(path(&object).with_extension("")) + ".", OBJECT_ENDING);
            for (from, ending) in
                [(object.clone(), file_name(&object)), units].into_iter().filter(|_| self.emits("obj"))
            {
                plan.keep.push(Keep::Family {
                    from,
                    ending: ending.to_owned(),
                    to: format!("{folder}/unit."),
                });
            }
        } else if self.types.is_empty() || !self.types.iter().all(is_archive) {
            plan.environment.push((OBJECTS, folder));
        } else {
            // A static library also holds all that it depends on.
            let named = values(self.words, "-o").pop().map_or(&*self.key, stem);
            let prefix = if self.types.contains(&"staticlib") { format!("{named}.") } else { String::new() };
            plan.keep.push(Keep::Members { archive: self.linked(), prefix, ending: OBJECT_ENDING, folder });
        }
        if self.emits("dep-info") {
            plan.keep.push(Keep::dependencies(&self.file("dep-info", "", ".d"), job));
            return Vec::new();
        }
        // Any `--emit` switches off the default one.
        let link = if values(self.words, "--emit").is_empty() { "link," } else { "" };
        vec![format!("--emit={link}dep-info={}", job.dependency_file())]
    }

    fn emits(&self, kind: &str) -> bool {
        self.emitted.iter().any(|(emitted, _)| *emitted == kind)
    }

    fn linked(&self) -> String {
        let has = |kinds: &[&str]| self.types.iter().any(|kind| kinds.contains(kind));
        match () {
            () if has(&["staticlib"]) => self.file("link", "lib", ".a"),
            () if has(&["lib", "rlib"]) => self.file("link", "lib", ".rlib"),
            () if has(&["cdylib", "dylib", "proc-macro"]) => {
                self.file("link", "lib", std::env::consts::DLL_SUFFIX)
            }
            () => self.file("link", "", ""),
        }
    }

    /// `-o` names the only output that has no name of its own. Of several it gives the folder and the stem.
    fn file(&self, kind: &str, prefix: &str, ending: &str) -> String {
        let own = self.emitted.iter().rfind(|(emitted, _)| *emitted == kind).and_then(|(_, file)| *file);
        let unnamed = self.emitted.iter().filter(|(_, file)| file.is_none()).count();
        match (own, values(self.words, "-o").pop()) {
            (Some(file), _) => file.to_owned(),
            (None, Some(file)) if unnamed == 1 => file.to_owned(),
            (None, Some(file)) if kind != "link" => word(path(file).with_extension("")) + ending,
            (None, file) => {
                let folder = file.and_then(|file| Some(word(path(file).parent()?.join("."))));
                let folder = folder.as_deref().or(values(self.words, "--out-dir").pop()).unwrap_or(".");
                format!("{folder}/{prefix}{}{ending}", self.key)
            }
        }
    }
}

/// Each kind of output, with its file where the call names one.
pub(crate) fn emitted(words: &[String]) -> Vec<(&str, Option<&str>)> {
    let listed = values(words, "--emit").into_iter().flat_map(|list| list.split(','));
    let listed: Vec<_> = listed
        .map(|kind| kind.split_once('=').map_or((kind, None), |(kind, file)| (kind, Some(file))))
        .collect();
    if listed.is_empty() { vec![("link", None)] } else { listed }
}

/// The same call with all its outputs in `folder`. The kinds stay, since some make a crate one codegen unit.
pub(crate) fn sent_to(words: &[String], folder: &str) -> Vec<String> {
    let kinds: Vec<_> =
        emitted(words).into_iter().map(|(kind, _)| kind).filter(|kind| *kind != "dep-info").collect();
    [without(words, &PAIRS, &JOINED), owned(["--out-dir", folder, "--emit", &kinds.join(",")])].concat()
}

/// The key of the crate that a file is made of.
pub(crate) fn key_of(file: &str) -> &str {
    let (name, stem) = (file_name(file), stem(file));
    let is_library = name != stem && !name.ends_with(".exe") && !name.ends_with(".wasm");
    stem.strip_prefix("lib").filter(|_| is_library).unwrap_or(stem)
}
