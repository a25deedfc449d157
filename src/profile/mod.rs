//! perf and callgrind files, read into the time of a run's functions and sites.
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
mod perf_sample;
mod programs;
mod shares;

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use self::costs::Costs;
use self::shares::Shares;
use crate::data::time::Foreign;
use crate::data::{Batch, FileError};
use crate::machine::Lookup;

/// The largest profile, in bytes.
const MAX_BYTES: u64 = 16 << 30;

/// Gives each function and site of `run` its share of a profile, or of a folder of them.
/// The run holds all its functions, and its sites' names.
pub(crate) fn apply(path: &Path, run: &mut Batch) -> Result<(), FileError> {
    let code = Lookup::new(std::mem::take(&mut run.functions));
    let mut costs = Costs::new(&code.functions, run);
    let files = if path.is_dir() { profiles_in(path)? } else { vec![path.to_owned()] };
    for file in &files {
        let known = costs.warnings.len();
        read(file, files.len() == 1, &mut costs)?;
        costs.warnings[known..]
            .iter_mut()
            .for_each(|warning| *warning = format!("{}: {warning}", file.display()));
    }
    estimate::share_out(&mut costs);
    let shares = Shares { code: &code, costs: &costs };
    let of_sites: Vec<_> = run.sites.iter().map(|site| shares.of_site(site, run)).collect();
    let of_functions: Vec<_> = (0..code.functions.len()).map(|index| shares.of_function(index)).collect();
    let Costs { mut time, own, spent, foreign, warnings, .. } = costs;
    time.foreign.extend(foreign.into_values().map(|(foreign, parts)| {
        let callers = parts.into_iter().map(|(index, part)| (code.functions[index].symbol.clone(), part));
        Foreign { callers: callers.collect(), ..foreign }
    }));
    run.warnings.messages.extend(warnings);
    run.time = Some(time.into());
    run.functions = code.functions;
    for ((function, own), mut spent) in run.functions.iter_mut().zip(own).zip(spent) {
        spent.own.value = own.all;
        spent.by_offset.sort_by_key(|&(offset, _)| offset);
        function.spent = Some(spent.into());
    }
    run.sites.iter_mut().zip(of_sites).for_each(|(site, share)| site.verdict.share = share);
    run.functions.iter_mut().zip(of_functions).for_each(|(function, share)| function.share = share);
    Ok(())
}

fn profiles_in(folder: &Path) -> Result<Vec<PathBuf>, FileError> {
    let entries = walkdir::WalkDir::new(folder).min_depth(1).max_depth(1).sort_by_file_name().into_iter();
    let mut files = entries
        .map(|entry| Ok(entry.map_err(FileError::of(folder))?.into_path()))
        .collect::<Result<Vec<_>, _>>()?;
    // perf keeps the profile that it replaced.
    files.retain(|file| {
        file.is_file()
            && file.extension().is_none_or(|ending| ending != "old")
            && !file.file_name().unwrap_or_default().as_encoded_bytes().starts_with(b".")
    });
    if files.is_empty() { Err(FileError::new(folder, "the folder holds no profile")) } else { Ok(files) }
}

fn read(path: &Path, is_alone: bool, costs: &mut Costs) -> Result<(), FileError> {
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
        let profile = callgrind_text::read(path, file)?;
        if profile.is_part && is_alone {
            costs.warnings.push(
                "it is only one part of a callgrind run; give a folder that holds all the parts".to_owned(),
            );
        }
        callgrind::add(&profile, path, costs)
    }
}
