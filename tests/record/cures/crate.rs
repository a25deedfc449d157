// Each line with a comment names a compiler, its options, and a cure that must work there.
unsafe extern "C" {
    safe fn sink(x: u32);
}

macro_rules! calls {
    ($x:ident: $($n:literal)*) => { $(sink($x + $n);)* };
}

pub fn medium(x: u32) {
    calls!(x: 1 2 3 4 5 6 7 8 9 10 11 12 13);
}

pub fn small(x: u32) {
    calls!(x: 1 2 3 4 5);
}

#[inline(never)]
pub fn marked(x: u32) {
    sink(x * 3);
}

pub fn caller(x: u32) {
    medium(x); // rustc -Copt-level=3: #[inline] on the callee; #[inline(always)] on the callee; -Cllvm-args=-inline-threshold
    small(x); // rustc -Copt-level=s: -Copt-level=3
    marked(x); // rustc -Copt-level=3: no #[inline(never)] on the callee
}

#[unsafe(no_mangle)]
pub fn wide(a: &mut [u64; 1024], b: &[u64; 1024]) {
    let mut i = 0;
    while i < 1024 { // rustc -Copt-level=3: -Ctarget-cpu=x86-64-v3
        if b[i] != 0 {
            a[i] = b[i];
        }
        i += 1;
    }
}

#[inline]
fn tripled(x: u32) -> u32 {
    x * 3
}

#[unsafe(no_mangle)]
pub fn undone(a: &mut [u32; 1024], out: &mut u32) -> u32 {
    let mut i = 0;
    while i < 1024 { // rustc -Copt-level=3 -Ccodegen-units=1 -Cllvm-args=-unroll-threshold=0: -Cno-vectorize-loops
        a[i] += 1;
        i += 1;
    }
    i = 0;
    while i < 6 { // rustc -Copt-level=3 -Ccodegen-units=1: -Cllvm-args=-unroll-full-max-count=0 -Cllvm-args=-unroll-allow-partial=false
        unsafe { std::ptr::write_volatile(out, i as u32) };
        i += 1;
    }
    tripled(a[7]) // rustc -Copt-level=3: #[inline(never)] on the callee
}
