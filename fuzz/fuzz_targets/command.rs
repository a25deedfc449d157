//! Runs a command line in this process, in a folder that holds only the given files.

use std::fs;

pub fn run(files: &[(&str, &[u8])], line: &str) {
    let folder = tempfile::tempdir().unwrap();
    std::env::set_current_dir(&folder).unwrap();
    for (name, bytes) in files {
        name.split_once('/').inspect(|(table, _)| fs::create_dir_all(table).unwrap());
        fs::write(name, bytes).unwrap();
    }
    assert!(matches!(optstat::cli::run(line.split(' ')), 0 | 2));
}
