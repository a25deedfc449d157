//! A run with a damaged manifest, or with a damaged part that its checksum does not give away.
#![no_main]

mod command;

use std::sync::LazyLock;
use std::{fs, path::Path};

/// The manifest and the parts of the run that the tests keep.
static RUN: LazyLock<(String, Vec<(String, Vec<u8>)>)> = LazyLock::new(|| {
    let run = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures/format-1/run");
    let part = |entry: fs::DirEntry| {
        (format!("decisions/{}", entry.file_name().display()), fs::read(entry.path()).unwrap())
    };
    let parts = fs::read_dir(run.join("decisions")).unwrap().map(|entry| part(entry.unwrap())).collect();
    (fs::read_to_string(run.join("run.yaml")).unwrap(), parts)
});

fn checksum(bytes: &[u8]) -> String {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum().to_string()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (manifest, parts) = &*RUN;
    let mut files: Vec<(&str, &[u8])> = parts.iter().map(|(name, part)| (name.as_str(), &part[..])).collect();
    let vouching = manifest.replace(&checksum(files[0].1), &checksum(bytes));
    if bytes.starts_with(b"PAR1") {
        files[0].1 = bytes;
        files.push(("run.yaml", vouching.as_bytes()));
    } else {
        files.push(("run.yaml", bytes));
    }
    command::run(&files, "optstat query . --all");
});
