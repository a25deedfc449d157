//! The one line in an embedder's `main` that shows or saves the counters at the end.

use std::io::Write;
use std::path::Path;

use crate::Snapshot;

/// Dumps the global counters when the returned guard is dropped, as `OPTSTAT_DUMP` says.
///
/// | `OPTSTAT_DUMP` | Effect |
/// |---|---|
/// | unset, empty or `0` | nothing |
/// | `table` or `1` | the table, on standard error |
/// | anything else | a path, where the snapshot is saved (needs the `yaml` feature) |
///
/// A panic that unwinds through `main` still dumps. [`std::process::exit`] drops nothing, so drop the
/// guard before calling it.
///
/// ```
/// // First in `main`:
/// let _dump = optstat::dump_on_exit();
/// ```
pub fn dump_on_exit() -> DumpOnExit {
    DumpOnExit(())
}

/// The guard that [`dump_on_exit`] returns.
#[derive(Debug)]
#[must_use = "the counters are dumped when this is dropped: bind it, as in `let _dump = ...`"]
pub struct DumpOnExit(());

impl Drop for DumpOnExit {
    fn drop(&mut self) {
        let Some(setting) = std::env::var_os("OPTSTAT_DUMP") else { return };
        let text = match setting.to_ascii_lowercase().to_str() {
            Some("" | "0") => return,
            Some("table" | "1") => crate::snapshot().to_string(),
            _ => match save(&crate::snapshot(), Path::new(&setting)) {
                Ok(()) => return,
                Err(cause) => format!("OPTSTAT_DUMP: {cause}"),
            },
        };
        // A closed standard error must not turn the end of a good compilation into a panic.
        let _ = writeln!(std::io::stderr(), "{}", text.trim_end());
    }
}

#[cfg(feature = "yaml")]
fn save(snapshot: &Snapshot, path: &Path) -> Result<(), String> {
    snapshot.save(path).map_err(|error| error.to_string())
}

#[cfg(not(feature = "yaml"))]
fn save(_: &Snapshot, path: &Path) -> Result<(), String> {
    Err(format!(
        "cannot save {}: this program was built without optstat's `yaml` feature; \
         turn it on, or set OPTSTAT_DUMP=table",
        path.display()
    ))
}
