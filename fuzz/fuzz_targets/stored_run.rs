//! A run with a damaged manifest, or with a damaged part that its checksum does not give away.
#![no_main]

mod command;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// Each part that is damaged in turn, with a command that reads it.
const DAMAGED: [(&str, &str); 6] = [
    ("decisions/part-00000.parquet", "optstat query . --all"),
    ("sites/part-00000.parquet", "optstat diff . . --file *.c"),
    ("functions/part-00000.parquet", "optstat asm . busy"),
    ("data/part-00000.parquet", "optstat functions . --data"),
    ("tallies/part-00000.parquet", "optstat stats . --by function"),
    ("summary/part-00000.parquet", "optstat stats . --by unit"),
];

/// The manifest and the parts of the run that the tests keep.
static RUN: LazyLock<(String, Vec<(String, Vec<u8>)>)> = LazyLock::new(|| {
    let run = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures/format-3/run");
    let listed = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let part = |file: PathBuf| (file.strip_prefix(&run).unwrap().display().to_string(), fs::read(&file).unwrap());
    (fs::read_to_string(run.join("run.yaml")).unwrap(), listed(run.clone()).flat_map(listed).map(part).collect())
});

fn checksum(bytes: &[u8]) -> String {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum().to_string()
}

// The store turns the `parquet` crate's panics into errors, and the usual hook would abort on those. One that gets out of the
// target still does.
libfuzzer_sys::fuzz_target!(init: std::panic::set_hook(Box::new(|_| ())), |bytes: &[u8]| {
    let (manifest, parts) = &*RUN;
    let mut files: Vec<(&str, &[u8])> = parts.iter().map(|(name, part)| (name.as_str(), &part[..])).collect();
    // A part is known by a column's name.
    let has = |name: &str| bytes.windows(name.len()).any(|window| window == name.as_bytes());
    let columns = ["site_line", "attempts", "body", "data_bytes", "self_time", "in_system_header"];
    let (damaged, line) = DAMAGED[columns.into_iter().position(has).unwrap_or(bytes.len() % DAMAGED.len())];
    let table = files.iter().position(|(name, _)| *name == damaged).unwrap();
    let vouching = manifest.replace(&checksum(files[table].1), &checksum(bytes));
    if bytes.starts_with(b"PAR1") {
        files[table].1 = bytes;
        files.push(("run.yaml", vouching.as_bytes()));
    } else {
        files.push(("run.yaml", bytes));
    }
    command::run(&files, line);
});
