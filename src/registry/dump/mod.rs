//! What an embedder leaves behind, as `OPTSTAT_DUMP` says. Trouble is reported, and never fails the compiler.

mod at_exit;
mod chances;
mod line;
mod stream;

use std::path::{self, Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

#[cfg(feature = "cli")]
pub(crate) use chances::{BISECT_VARIABLE, EVERY_CHANCE};
use line::Line;
use once_cell::sync::Lazy;
use stream::{Ending, Stream};
#[cfg(feature = "cli")]
pub(crate) use stream::{FORMAT, SUFFIX};

use super::{Cleared, IS_COMPILED_IN, Listener, Tap, process_books, warn};
use crate::Snapshot;

pub(crate) const DUMP_VARIABLE: &str = "OPTSTAT_DUMP";

enum Target {
    Table,
    Snapshot(PathBuf),
    Folder(Box<Stream>),
}

static TARGET: Lazy<Option<Target>> = Lazy::new(|| {
    let setting = std::env::var_os(DUMP_VARIABLE).filter(|_| IS_COMPILED_IN)?;
    // The compiler may change its working directory later.
    let path = path::absolute(&setting).unwrap_or_else(|_| setting.clone().into());
    match &*setting.to_string_lossy().to_ascii_lowercase() {
        "" | "0" => None,
        "table" | "1" => Some(Target::Table),
        text if text.ends_with(path::is_separator) || path.is_dir() => {
            Some(Target::Folder(Stream::new(path).into()))
        }
        _ => Some(Target::Snapshot(path)),
    }
});

/// Whether the program flushes by itself.
static HAS_GUARD: AtomicBool = AtomicBool::new(false);

inventory::submit!(Tap(|| stream()
    .inspect(|_| at_exit::call(flush_unguarded))
    .map(|stream| stream as &dyn Listener)));

extern "C" fn flush_unguarded() {
    if !HAS_GUARD.load(Relaxed) {
        flush();
    }
}

fn stream() -> Option<&'static Stream> {
    if let Some(Target::Folder(stream)) = &*TARGET { Some(stream) } else { None }
}

/// Dumps what the process has counted, scopes that are still alive included, when the guard is dropped.
///
/// | `OPTSTAT_DUMP` | Effect |
/// |---|---|
/// | unset, empty or `0` | nothing |
/// | `DIR/` | a file of this process's own in that folder, with counters and decisions |
/// | `table` or `1` | the table, on standard error |
/// | any other path | the snapshot, as YAML (needs the `yaml` feature) |
///
/// A panic that unwinds through `main` still dumps, and leaves the file in `DIR/` marked incomplete.
/// [`std::process::exit`] drops nothing, so call [`flush`] before it. A process that never calls this
/// function, such as a test's, still writes its file in `DIR/` when it exits.
///
/// ```
/// // First in `main`:
/// let _dump = optstat::dump_on_exit();
/// ```
pub fn dump_on_exit() -> DumpOnExit {
    HAS_GUARD.store(true, Relaxed);
    // A process that dies before its first decision must still be seen to be missing.
    if let Some(stream) = stream() {
        stream.open();
    }
    DumpOnExit(())
}

/// The guard that [`dump_on_exit`] returns.
#[derive(Debug)]
#[must_use = "the counters are dumped when this is dropped: bind it, as in `let _dump = ...`"]
pub struct DumpOnExit(());

impl Drop for DumpOnExit {
    fn drop(&mut self) {
        flush();
    }
}

/// Dumps now, as [`dump_on_exit`] does at the end. It is for `exit` and plug-ins.
///
/// Call it as often as you like, from any thread: nothing is counted twice.
pub fn flush() {
    let snapshot = || process_books(Cleared::LeftOut).snapshot().map_err(|clash| clash.to_string());
    let done = match &*TARGET {
        None => Ok(()),
        Some(Target::Table) => snapshot().map(|snapshot| warn(snapshot.to_string().trim_end())),
        Some(Target::Snapshot(path)) => snapshot().and_then(|snapshot| save(&snapshot, path)),
        Some(Target::Folder(stream)) => {
            stream.flush(if std::thread::panicking() { Ending::CutShort } else { Ending::Complete })
        }
    };
    if let Err(cause) = done {
        warn(format_args!("{DUMP_VARIABLE}: {cause}"));
    }
}

/// Says who writes the dump in `DIR/`. Without this, it is the name of the running program, with no version.
///
/// ```
/// optstat::name_compiler(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION"));
/// ```
pub fn name_compiler(name: &str, version: &str) {
    if let Some(stream) = stream() {
        stream.append(Line::new("compiler").with("name", name).with("version", version));
    }
}

/// Says which options steer this process's optimiser, so that `optstat diff` can name those that differ.
///
/// Leave out inputs and outputs: processes with different options are counted apart.
///
/// ```
/// optstat::name_options(["-O2", "--inline-limit=30"]);
/// ```
pub fn name_options(options: impl IntoIterator<Item = impl ToString>) {
    if let Some(stream) = stream() {
        let options: Vec<_> = options.into_iter().map(|option| option.to_string()).collect();
        // `Some` writes even an empty list, which differs from unknown.
        stream.append(Line::new("compiler").with("options", Some(&options[..])));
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
         end the path with / for a folder of dumps, or set OPTSTAT_DUMP=table",
        path.display()
    ))
}
