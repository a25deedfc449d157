//! The folder that a run's paths are relative to: the top of the project, wherever the build runs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::compilers::calls::arguments::{in_root, word};
use crate::compilers::calls::job::{Job, State};
use crate::names::symbol;

/// A folder with one of these is a project, or a part of one.
const PROJECT_FILES: [&str; 4] = ["CMakeLists.txt", "meson.build", "configure", "Cargo.toml"];

/// `start` is the repository that `record` started in, or else that folder. If it is only a build folder, the
/// project is where most of the sources outside it are.
pub(super) fn of(jobs: &[Job], start: &Path) -> PathBuf {
    if start.join(".git").exists() || is_project(start) {
        return start.to_owned();
    }
    let mut votes = BTreeMap::<_, usize>::new();
    // cargo runs rustc in the folders of the packages that it fetched.
    for job in jobs.iter().filter(|job| job.state != State::Probe && job.library.is_none()) {
        let source = job.source.as_ref().map(|source| job.path_of(source));
        let outside = source
            .filter(|file| in_root(start, file).starts_with('/') && !symbol::is_system_file(&word(file)));
        if let Some(project) =
            outside.and_then(|file| project_of(&file.parent()?.canonicalize().ok()?, start))
        {
            *votes.entry(project).or_default() += 1;
        }
    }
    votes.into_iter().max_by_key(|(_, votes)| *votes).map_or(start.to_owned(), |(project, _)| project)
}

fn project_of(folder: &Path, start: &Path) -> Option<PathBuf> {
    let repository = folder.ancestors().find(|above| above.join(".git").exists());
    let topmost = || folder.ancestors().filter(|above| is_project(above)).last();
    // `/tmp` and `/home` are no projects.
    let shared =
        || folder.ancestors().find(|above| start.starts_with(above)).filter(|above| above.iter().count() > 2);
    repository.or_else(topmost).or_else(shared).map(Path::to_owned)
}

fn is_project(folder: &Path) -> bool {
    PROJECT_FILES.iter().any(|file| folder.join(file).exists())
}
