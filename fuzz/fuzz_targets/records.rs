//! Remarks as YAML and as bitstream, statistics, build logs, and GCC's records.
#![no_main]

mod command;

use std::io::Write;

/// GCC's JSON is compressed here, since no mutation survives a checksum.
fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    gzip.write_all(bytes).unwrap();
    gzip.finish().unwrap()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (name, bytes) = match bytes {
        [b'[', ..] => ("u.c.opt-record.json.gz", &gzip(bytes)[..]),
        [b'-', ..] => ("u.opt.yaml", bytes),
        [b'R', b'M', ..] => ("u.opt.bitstream", bytes),
        [b'{', ..] => ("u.stats", bytes),
        [b'0'..=b'9', ..] => ("u.statistics", bytes),
        _ => ("build.log", bytes),
    };
    let line = ["stats {}", "query {} --all", "diff {} {}"][bytes.len() % 3].replace("{}", name);
    command::run(&[(name, bytes)], &format!("optstat {line}"));
});
