//! What LLVM and GCC print after each pass, as `explain` reads and compares it. A zero byte parts the old from the new.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut texts = bytes.splitn(2, |&byte| byte == 0);
    let folders = [(); 2].map(|()| {
        let (folder, text) = (tempfile::tempdir().unwrap(), texts.next().unwrap_or(bytes));
        for name in ["passes.log", "u.c.015t.cfg", "u.c.090i.inline", "u.c.260r.expand"] {
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        folder
    });
    optstat::compare_dumps(folders.each_ref().map(|folder| folder.path()), &["f", "g"], bytes.len() % 2 == 0);
});
