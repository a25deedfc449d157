//! Reading the SOURCEs of any command: in parallel, in a fixed order, with their warnings on stderr.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use super::output;
use crate::import::{self, HOW_TO_RECORD, Input, Source};
use crate::run::{FileError, Needs, Rows, Run};
use crate::store::{self, Writer};

/// Files are read together until they add up to this, which bounds what is in memory at once.
const BATCH_BYTES: u64 = 64 << 20;
const BATCH_FILES: usize = 512;
/// So many warnings are printed. JSON and `run.yaml` have all.
const PRINTED_WARNINGS: usize = 20;

#[derive(Clone, Copy, Default, clap::Args)]
pub(super) struct Reading {
    /// Fail on a damaged record or an incomplete run, instead of warning
    #[arg(long)]
    strict: bool,
}

impl Reading {
    /// All of `paths` as one run.
    pub(super) fn load(self, paths: &[PathBuf], needs: &Needs) -> anyhow::Result<Run> {
        let (manifests, inputs) = split(import::discover(paths, None)?);
        let mut all = Run::default();
        for path in &manifests {
            let run = store::load(path, import::read_manifest(path)?, needs)?;
            all.absorb(run).with_context(|| path.display().to_string())?;
        }
        read_each(&inputs, needs, |input, run| all.absorb(run).map_err(FileError::of(&input.path)))?;
        if let ([folder], [stored, ..], [_, ..]) = (paths, &manifests[..], &inputs[..]) {
            let cause = format!("holds both records and the run {}; both are counted", stored.display());
            all.warn(FileError::new(folder, cause));
        }
        self.vet(paths, &all, !manifests.is_empty())?;
        Ok(all)
    }

    /// Stores all of `paths` as one run, and returns it without its rows.
    pub(super) fn store(self, paths: &[PathBuf], output: &Path) -> anyhow::Result<Run> {
        let mut writer = Writer::create(output)?;
        let (manifests, inputs) = split(import::discover(paths, Some(output))?);
        for path in &manifests {
            writer.add_stored(path, import::read_manifest(path)?)?;
        }
        store_each(&inputs, &mut writer)?;
        self.vet(paths, writer.header()?, !manifests.is_empty())?;
        Ok(writer.finish()?)
    }

    fn vet(self, paths: &[PathBuf], run: &Run, has_stored: bool) -> anyhow::Result<()> {
        warn(run);
        let names =
            || paths.iter().take(3).map(|path| path.display().to_string()).collect::<Vec<_>>().join(", ");
        if run.counters.is_empty() && !has_stored {
            bail!("{}: no records here. {HOW_TO_RECORD}", names());
        }
        if self.strict && run.incomplete {
            bail!("{}: the records are incomplete, and --strict is set", names());
        }
        Ok(())
    }
}

pub(super) fn warn(run: &Run) {
    output::warn(run.warnings.iter().take(PRINTED_WARNINGS));
    if run.warnings.len() > PRINTED_WARNINGS {
        output::warn([format!(
            "and {} more, which --format json lists",
            run.warnings.len() - PRINTED_WARNINGS
        )]);
    }
}

pub(super) fn store_each(inputs: &[Input], writer: &mut Writer) -> Result<(), FileError> {
    read_each(inputs, &Needs::new(Rows::All, true), |_, run| writer.add(run))
}

fn split(sources: Vec<Source>) -> (Vec<PathBuf>, Vec<Input>) {
    let (mut manifests, mut inputs) = (Vec::new(), Vec::new());
    for source in sources {
        match source {
            Source::Manifest(path) => manifests.push(path),
            Source::Records(input) => inputs.push(input),
        }
    }
    (manifests, inputs)
}

fn read_each(
    mut inputs: &[Input],
    needs: &Needs,
    mut take: impl FnMut(&Input, Run) -> Result<(), FileError>,
) -> Result<(), FileError> {
    let progress = progress_bar(inputs.iter().map(|input| input.size).sum());
    while !inputs.is_empty() {
        let mut bytes = 0;
        let fitting = inputs.iter().take(BATCH_FILES).take_while(|input| {
            bytes += input.size;
            bytes <= BATCH_BYTES
        });
        let (batch, rest) = inputs.split_at(fitting.count().max(1));
        let read = |input: &Input| input.read(needs).inspect(|_| progress.inc(input.size));
        for (input, run) in batch.iter().zip(batch.par_iter().map(read).collect::<Vec<_>>()) {
            take(input, run?)?;
        }
        inputs = rest;
    }
    Ok(())
}

/// Drawn only on a terminal, and cleared when dropped.
fn progress_bar(bytes: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("reading {bar:40} {bytes}/{total_bytes}");
    ProgressBar::new(bytes).with_style(style.expect("a valid template"))
}
