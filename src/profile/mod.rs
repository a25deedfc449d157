//! perf and callgrind files, read into shares of time for a run's functions and sites.
//!
//! A profile of another program, or of another build of this one, is refused. What it does not measure is
//! estimated, and marked as that.

mod callgrind;
mod callgrind_places;
mod callgrind_text;
mod costs;
mod estimate;
mod perf;
mod perf_records;
mod programs;
mod shares;

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use self::costs::Costs;
use self::shares::Shares;
use crate::data::{Batch, FileError};
use crate::machine::Lookup;

/// The largest profile, in bytes.
const MAX_BYTES: u64 = 16 << 30;

/// Gives each function and site of `run` its share. The run holds all its functions, and its sites' names.
pub(crate) fn apply(path: &Path, run: &mut Batch) -> Result<(), FileError> {
    let code = Lookup::new(std::mem::take(&mut run.functions));
    let mut costs = Costs::new(&code.functions, run);
    read(path, &mut costs)?;
    estimate::share_out(&mut costs);
    let shares = Shares { code: &code, costs: &costs };
    let of_sites: Vec<_> = run.sites.iter().map(|site| shares.of_site(site, &run.strings)).collect();
    let of_functions: Vec<_> = (0..code.functions.len()).map(|index| shares.of_function(index)).collect();
    let warnings = costs.warnings;
    run.warnings.messages.extend(warnings.iter().map(|warning| format!("{}: {warning}", path.display())));
    run.functions = code.functions;
    run.sites.iter_mut().zip(of_sites).for_each(|(site, share)| site.verdict.share = share);
    run.functions.iter_mut().zip(of_functions).for_each(|(function, share)| function.share = share);
    Ok(())
}

fn read(path: &Path, costs: &mut Costs) -> Result<(), FileError> {
    let file = File::open(path).map_err(FileError::of(path))?;
    let about = file.metadata().map_err(FileError::of(path))?;
    if about.len() > MAX_BYTES {
        return Err(FileError::new(path, format!("a profile may have at most {} GiB", MAX_BYTES >> 30)));
    }
    if costs.functions.is_empty() {
        let cause =
            "a profile needs the machine code, and this run has none; make the run with `optstat record`";
        return Err(FileError::new(path, cause));
    }
    let mut file = BufReader::new(file);
    if perf_records::claims(file.fill_buf().map_err(FileError::of(path))?) {
        let profile = perf_records::read(file, about.len()).map_err(FileError::of(path))?;
        perf::add(profile, path, costs)
    } else {
        callgrind::add(&callgrind_text::read(path, file)?, path, costs)
    }
}
