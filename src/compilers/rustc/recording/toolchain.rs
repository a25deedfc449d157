//! What a rustc can do and does by default. It is asked, since both change from release to release.

use std::process::{Command, Stdio};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Toolchain {
    pub(crate) is_nightly: bool,
    /// Whether its symbols start with `_ZN`, as long as `RUSTC_BOOTSTRAP` is not set.
    pub(crate) mangles_the_old_way: bool,
    pub(crate) has_remark_dir: bool,
    pub(crate) has_serial_backend: bool,
    pub(crate) can_drop_variables: bool,
}

impl Toolchain {
    pub(crate) fn ask(rustc: impl Fn() -> Command) -> Self {
        let answer = |arguments: &[&str], bootstrap: &str, source: &str| -> Option<String> {
            let mut command = rustc();
            command.args(arguments).env("RUSTC_BOOTSTRAP", bootstrap).env_remove("CARGO_MAKEFLAGS");
            let mut child =
                command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
            std::io::Write::write_all(&mut child.stdin.take()?, source.as_bytes()).ok()?;
            String::from_utf8(child.wait_with_output().ok()?.stdout).ok()
        };
        let version = answer(&["--version"], "", "").unwrap_or_default();
        let options = answer(&["-Zhelp"], "1", "").unwrap_or_default();
        let code = answer(&["--crate-type=lib", "--emit=llvm-ir=-", "-"], "", "pub fn f() {}");
        Self {
            is_nightly: version.contains("-nightly") || version.contains("-dev"),
            mangles_the_old_way: code.is_some_and(|code| code.contains("@_ZN")),
            has_remark_dir: options.contains(" remark-dir="),
            has_serial_backend: options.contains(" no-parallel-backend="),
            can_drop_variables: options.contains(" inline-mir-preserve-debug="),
        }
    }

    /// Whether the build itself may use unstable features in this crate.
    pub(crate) fn is_unstable(&self, bootstrap: Option<&str>, name: &str) -> bool {
        match bootstrap.unwrap_or_default() {
            "-1" => false,
            "1" => true,
            crates => self.is_nightly || crates.split(',').any(|listed| listed == name),
        }
    }
}
