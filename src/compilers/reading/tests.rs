//! Every reader on randomly damaged copies of real files: an error or a run, and never a panic.

use std::io::Read;
use std::path::Path;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::*;
use crate::data::Roles;

/// At a position, so many bytes are replaced by these.
type Edit = (Index, usize, Vec<u8>);

fn survives_damage(fixture: &str, name: &str) {
    let mut original =
        std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(fixture)).unwrap();
    if fixture.ends_with(".gz") {
        let packed = std::mem::take(&mut original);
        flate2::read::GzDecoder::new(&packed[..]).read_to_end(&mut original).unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    let byte = prop_oneof![any::<u8>(), prop::sample::select(b"\n\r\0\xff '\"{}[]-.:09".to_vec())];
    let edits = prop::collection::vec((any::<Index>(), 0..4_usize, prop::collection::vec(byte, 0..4)), 1..6);
    let cases = (2_000_000 / original.len()).clamp(20, 300) as u32;
    let config =
        Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, cases, ..Config::default() };
    let read_damaged = |edits: Vec<Edit>| {
        let mut bytes = original.clone();
        for (at, cut, new) in edits {
            let at = at.index(bytes.len());
            bytes.splice(at..bytes.len().min(at + cut), new);
        }
        std::fs::write(&path, bytes).unwrap();
        if let Ok(Some(Found::Records(input))) = Found::identify(&path, name, true)
            && let Ok(run) = input.read(&Wanted::new(Roles::All, true))
        {
            for (id, _) in run.kinds() {
                let listed: u64 =
                    run.rows.iter().filter(|(row, _)| row.kind == id).map(|(_, count)| count).sum();
                prop_assert!(run.counted(id) >= listed);
            }
        }
        Ok(())
    };
    TestRunner::new(config).run(&edits, read_damaged).unwrap();
}

#[test]
fn yaml() {
    survives_damage("old/main.opt.yaml", "a.opt.yaml");
}

#[test]
fn bitstream() {
    survives_damage("other/version-0.bitstream", "a.bitstream");
    survives_damage("other/version-1.bitstream", "a.bitstream");
}

#[test]
fn gcc() {
    survives_damage("gcc/main.c.opt-record.json.gz", "a.opt-record.json");
}

#[test]
fn logs_and_statistics() {
    for fixture in ["other/rustc.log", "other/rustc.json", "other/gcc.statistics"] {
        survives_damage(fixture, "a.log");
    }
}
