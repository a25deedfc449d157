//! Each job's machine code reaches the run, whatever the build does with its files.

use crate::project::{MANIFEST, tree, within};

const LIBRARY: &str =
    "int puts(const char *);\n__attribute__((noinline)) int kept(int x) { return puts(\"\") + x; }\n";
const MAIN: &str = "int kept(int);\nint main(int n, char **v) { return kept(n) * kept(n + 1); }\n";

#[test]
#[ignore = "needs clang-19, lld-19 and gcc-12"]
fn objects_that_are_deleted_stripped_or_made_at_link_time() {
    for build in [
        "clang-19 -O2 -c kept.c main.c; rm *.o",
        "clang-19 -O2 -s kept.c main.c",
        "clang-19 -O2 -s -flto -fuse-ld=lld kept.c main.c",
        "clang-19 -O2 -s -flto=thin -fuse-ld=lld kept.c main.c",
        "clang-19 -O2 -flto -c kept.c main.c; clang-19 -s -fuse-ld=lld kept.o main.o",
        "gcc-12 -O2 -flto -c kept.c main.c; gcc-ar-12 rcs all.a kept.o main.o; gcc-12 all.a",
        "gcc-12 -O2 -c kept.c main.c; strip main.o",
        "gcc-12 -O2 -s -pipe kept.c main.c",
        "gcc-12 -O2 -s -flto kept.c main.c; ! nm a.out | grep main",
    ] {
        let sandbox = tree(&[("kept.c", LIBRARY), ("main.c", MAIN)]);
        within(&sandbox, &format!("optstat record -o ../run -- sh -ec '{build}'"));
        let main = sandbox.rows("functions run --strict --function main", "", "calls");
        assert_eq!(main, [r#"{"kept":2}"#], "{build}");
    }
}

#[test]
fn cargos_release_profile_gives_code_and_the_thin_stage() {
    let library = "pub fn add(out: &mut [u32], a: &[u32]) {\n    for (o, a) in out.iter_mut().zip(a) { *o = o.wrapping_add(*a); }\n}\n";
    let main = "fn main() { let a: Vec<u32> = std::env::args().map(|s| s.len() as u32).collect();
        let mut out = a.clone(); app::add(&mut out, &a); println!(\"{out:?}\"); }";
    let sandbox = tree(&[
        ("Cargo.toml", &format!("{MANIFEST}[profile.release]\nstrip = true\nincremental = true\n")),
        ("src/lib.rs", library),
        ("src/main.rs", main),
    ]);
    let said = within(&sandbox, "optstat record -o ../run -- cargo build -q --offline --release");
    assert!(!said.contains("remark") && !said.contains("warning"), "{said}");
    let functions = sandbox.rows("functions run", "", "function").join(" ");
    assert!(functions.contains("3add") && functions.contains("4main"), "{functions}");
    assert!(!sandbox.json("query run --pass loop-vectorize --outcome accepted").is_empty());
}

#[test]
fn a_loop_that_fat_lto_vectorises_in_silence_is_accepted() {
    let dependency = "#![no_std] #[inline(never)] fn rare(x: u32) -> u32 { x / 7 }
        pub fn step(x: u32, slow: bool) -> u32 { if slow { rare(x) } else { x ^ 9 } }";
    let app = "#![no_std] #[panic_handler] fn stop(_: &core::panic::PanicInfo) -> ! { loop {} }
        #[no_mangle] pub fn fast(v: &mut [u32]) { for x in v { *x = dep::step(*x, false); } }
        #[no_mangle] pub fn slow(v: &mut [u32]) { for x in v { *x = dep::step(*x, true); } }";
    let sandbox = tree(&[("dep.rs", dependency), ("app.rs", app)]);
    let rustc = "rustc --edition 2021 -O -Cpanic=abort -Ccodegen-units=1";
    let link = "-Clto=fat --crate-type cdylib --extern dep=libdep.rlib app.rs";
    within(
        &sandbox,
        &format!("optstat record -o ../run -- sh -ec '{rustc} --crate-type rlib dep.rs; {rustc} {link}'"),
    );
    let loops = sandbox.rows(
        "sites run --pass loop-vectorize --function fast --function slow",
        "",
        "function line outcome",
    );
    assert_eq!(loops, ["fast 2 accepted", "slow 3 rejected"]);
    assert_eq!(sandbox.rows("functions run --function fast", "", "file line"), ["app.rs 2"]);
}

#[test]
fn a_dependencys_file_is_not_taken_for_the_users_of_that_name() {
    let sandbox = tree(&[
        ("Cargo.toml", &format!("{MANIFEST}[dependencies]\ndigits = {{ path = \"../digits\" }}\n")),
        ("src/lib.rs", "#[inline(never)]\npub fn width(n: u64) -> u32 { digits::count(n) }\n"),
        ("../digits/Cargo.toml", &MANIFEST.replace("app", "digits")),
        (
            "../digits/src/lib.rs",
            "\n#[inline]\npub fn count(mut n: u64) -> u32 {\nlet mut c = 0;\nwhile n > 0 { n /= 10; c += 1 }\nc }\n",
        ),
    ]);
    within(&sandbox, "optstat record -o ../run -- cargo build -q --offline --release");
    let files = sandbox.rows("sites run --pass loop-vectorize --function width", "", "file");
    assert!(files.len() == 1 && files[0].ends_with("/digits/src/lib.rs"), "{files:?}");
}

#[test]
#[ignore = "needs clang-19"]
fn a_loss_that_only_the_code_shows() {
    // A call through a pointer gets no remark.
    let source = "static int leaf(int x) { return x * 3; }\nSTORAGE int (*CONST pick)(int) = leaf;\nint f(int x) { return pick(x) + 1; }\n";
    let sandbox = tree(&[("a.c", source)]);
    within(&sandbox, "optstat record -o ../old -- clang-19 -O2 -DSTORAGE=static -DCONST=const -c a.c");
    within(&sandbox, "optstat record -o ../new -- clang-19 -O2 -DSTORAGE= -DCONST= -c a.c");
    let lost = sandbox.rows("diff old new --pass inline", "sites", "change callee because new");
    assert_eq!(lost, ["lost leaf an indirect call in the machine code null"]);
}

#[test]
#[ignore = "needs clang-19 and lld-19"]
fn a_callee_that_thin_lto_did_not_import_keeps_its_reason() {
    let statements: String = (0..200).map(|n| format!("v = v * {n} + x; ")).collect();
    let library = format!(
        "volatile int v;\nvoid large(int x) {{ {statements} }}\n\
         __attribute__((always_inline)) void small(int x) {{ large(x); large(v); v = 0; }}\n"
    );
    let sandbox =
        tree(&[("a.c", &library), ("m.c", "void small(int);\nint main(int n, char **v) { small(n); }\n")]);
    within(&sandbox, "optstat record -o ../run -- clang-19 -O2 -flto=thin -fuse-ld=lld a.c m.c");
    let sites = sandbox.rows("sites run --function main --callee large", "", "category evidence");
    assert_eq!(
        sites,
        ["too-costly The link did not import the callee. The reason is that of the unit which has it"; 2]
    );
}
