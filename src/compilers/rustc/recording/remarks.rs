//! The flags that make rustc report LLVM's decisions without changing any.
//!
//! Asking for the remarks of the pass `inline` changes what is inlined, and so does having LLVM note its reasons on the
//! calls: calls with different notes are no longer merged. The real compilation therefore renames the remarks of the
//! calls that were inlined, and asks for those. A survey, whose code is discarded, asks for `inline`.

use super::codegen::Codegen;
use super::messages;
use super::toolchain::Toolchain;
use crate::compilers::calls::job::Invocation;
use crate::compilers::calls::plan::{Setting, SortLine};
use crate::compilers::llvm;
use crate::compilers::vocabulary::Vocabulary;

pub(crate) const INLINE: &str = "inline";
/// These passes report on every function or block after every pass, which multiplies the build's time.
const NOISY_PASSES: [&str; 5] = ["size-info", "asm-printer", "stack-frame-layout", "sdagisel", ""];
/// With `-annotate-inline-phase`, the pass of an inlining is named after its phase and its inliner.
const PHASES: [&str; 3] = ["main", "prelink", "postlink"];
const INLINERS: [&str; 6] = ["cgscc", "early", "module", "always", "replay-cgscc", "sample-profile"];

/// How one compilation reports.
pub(crate) struct Reporting {
    pub(crate) flags: Vec<String>,
    pub(crate) messages: (SortLine, Option<String>),
}

pub(crate) struct Remarks<'r> {
    setting: &'r Setting<'r>,
    /// The ThinLTO stage ignores `-Cremark`, and prints from LLVM itself, in pieces that threads would mix up.
    has_thin_stage: bool,
}

impl<'r> Remarks<'r> {
    pub(crate) fn new(
        call: &Invocation,
        codegen: &Codegen,
        toolchain: &Toolchain,
        setting: &'r Setting,
    ) -> Self {
        let has_thin_stage = match codegen.get("lto") {
            Some(kind) => kind == "thin",
            None => codegen.get("codegen-units") != Some("1"),
        };
        let is_users = call.arguments.iter().any(|word| word.contains("-pass-remarks"));
        Self { setting, has_thin_stage: has_thin_stage && toolchain.has_serial_backend && !is_users }
    }

    pub(crate) fn of_build(&self, folder: &str) -> Reporting {
        let known = Vocabulary::of(llvm::FAMILY).0.iter().flat_map(|topic| &topic.passes);
        let mut passes: Vec<_> = match self.setting.passes {
            [] => known.filter(|pass| !NOISY_PASSES.contains(&&***pass)).cloned().collect(),
            chosen => chosen.iter().filter(|pass| !pass.is_empty()).cloned().collect(),
        };
        passes.retain(|pass| !pass.contains(INLINE));
        // Only these are of use without the function, which the ThinLTO stage does not print.
        let mut thin = Vec::from_iter(self.setting.wants("loop-vectorize").then_some("loop-vectorize"));
        let inlines = self.setting.wants(INLINE);
        if inlines {
            passes.extend(PHASES.iter().flat_map(|phase| INLINERS.map(|by| format!("{phase}-{by}-inline"))));
            thin.push(".+-inline");
        }
        let mut reporting = self.reporting(&passes.join(" "), &thin, folder);
        reporting.flags.extend(inlines.then(|| "-Cllvm-args=-annotate-inline-phase".to_owned()));
        reporting
    }

    pub(crate) fn of_survey(&self, folder: &str) -> Reporting {
        self.reporting("inline always-inline sample-profile-inline", &[INLINE], folder)
    }

    fn reporting(&self, passes: &str, thin: &[&str], folder: &str) -> Reporting {
        let mut flags = vec![format!("-Cremark={passes}"), format!("-Zremark-dir={folder}")];
        if !self.has_thin_stage || thin.is_empty() {
            return Reporting { flags, messages: (messages::without_remarks, None) };
        }
        let options =
            ["", "-missed", "-analysis"].map(|which| format!("-pass-remarks{which}=^({})$", thin.join("|")));
        flags.extend([format!("-Cllvm-args={}", options.join(" ")), "-Zno-parallel-backend".to_owned()]);
        Reporting {
            flags,
            messages: (messages::with_our_remarks, Some(format!("{folder}/thin-lto.remarks.log"))),
        }
    }
}
