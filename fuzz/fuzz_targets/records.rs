//! Remarks as YAML and as bitstream, statistics, build logs, GCC's records, and the symbols in them.
#![no_main]

mod command;

use std::io::Write;

/// GCC's JSON is compressed here, since no mutation survives a checksum.
fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    gzip.write_all(bytes).unwrap();
    gzip.finish().unwrap()
}

/// A log in which each line of `bytes` names a caller and a callee.
fn calls(bytes: &[u8]) -> Vec<u8> {
    let call = |name| format!("remark: u.c:1:1: '{name}' inlined into '{name}'\n");
    String::from_utf8_lossy(bytes).lines().map(call).collect::<String>().into_bytes()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (name, bytes) = match bytes {
        [b'[', ..] => ("u.c.opt-record.json.gz", &gzip(bytes)[..]),
        [b'-', ..] => ("u.opt.yaml", bytes),
        [b'R', b'M', ..] => ("u.opt.bitstream", bytes),
        [b'{', ..] => ("u.stats", bytes),
        [b'0'..=b'9', ..] => ("u.statistics", bytes),
        [b'\n' | b'C', ..] => ("u.opt-info", bytes),
        [b'_' | b'$', ..] => ("names.log", &calls(bytes)[..]),
        _ => ("build.log", bytes),
    };
    let line = ["stats {}", "query {} --all", "sites {}", "diff {} {}"][bytes.len() % 4].replace("{}", name);
    command::run(&[(name, bytes)], &format!("optstat {line}"));
});
