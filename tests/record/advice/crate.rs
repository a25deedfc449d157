// A line that names a compiler and a kind is rejected for it. The flags after `=>` follow the advice, or else the next line
// marked "heeded" does.
unsafe extern "C" {
    safe fn sink(x: u32);
}
macro_rules! calls { ($x:ident: $($n:literal)*) => { $(sink($x + $n);)* } }

pub fn medium(x: u32) { calls!(x: 1 2 3 4 5 6 7 8 9 10 11 12 13); }
#[inline] pub fn hinted(x: u32) { calls!(x: 2 3 4 5 6 7 8 9 10 11 12 13 14); }
#[inline(never)] pub fn marked(x: u32) { sink(x * 3); }
#[unsafe(no_mangle)] pub fn a1(x: u32) { medium(x); sink(1) } // rustc -O -Ccodegen-units=1: TooCostly
#[unsafe(no_mangle)] pub fn a2(x: u32) { marked(x); sink(2) } // rustc -O -Ccodegen-units=1: NeverInline/noinline
#[unsafe(no_mangle)] pub fn a4(x: u32) { hinted(x); sink(4) } // heeded

#[target_feature(enable = "avx2")] #[inline] pub fn modern(x: u32) { calls!(x: 1 2 3); }
#[unsafe(no_mangle)] pub fn b1(x: u32) { unsafe { modern(x) }; sink(1) } // rustc -O -Ccodegen-units=1: NeverInline/conflicting-attributes
#[unsafe(no_mangle)] #[target_feature(enable = "avx2")] pub fn b2(x: u32) { modern(x); sink(2) } // heeded

#[unsafe(no_mangle)] pub fn c1(a: &mut [u64; 999], b: &[u64; 999]) { for i in 0..999 { if b[i] != 0 { a[i] = b[i] } } } // rustc -O -Ccodegen-units=1: VectorizationNotBeneficial => -Ctarget-cpu=x86-64-v3
#[unsafe(no_mangle)] pub fn c2(a: &mut [u32]) { for x in a { *x += 1 } } // rustc -Copt-level=s -Ccodegen-units=1: MissedForceOnly => -O

#[unsafe(no_mangle)] pub fn d1(a: &[f32]) -> f32 { let mut s = 0.0; for x in a { s += x } s } // rustc -O -Ccodegen-units=1: CantReorderFPOps
#[unsafe(no_mangle)] pub fn d2(a: &[f32]) -> [f32; 8] { let mut s = [0.0; 8]; for x in a.chunks_exact(8) { for i in 0..8 { s[i] += x[i] } } s } // heeded

#[unsafe(no_mangle)] pub fn e1(a: &mut [u32], b: &[u32], at: &[u8]) { for i in 0..a.len() { a[i] += b[at[i] as usize] } } // rustc -O -Ccodegen-units=1: BoundsCheck
#[unsafe(no_mangle)] pub fn e2(b: &[u32], at: &[u8]) -> u32 { let mut s = 0; for &i in at { s += b[i as usize] } s } // rustc -O -Ccodegen-units=1: RecurrencesInEarlyExitLoop
#[unsafe(no_mangle)] pub fn e4(a: &mut [u32], b: &[u32], n: usize, m: usize) { for i in 0..n { a[i * m] += b[i * i] } } // rustc -O -Ccodegen-units=1: TooManyUncountableEarlyExits
#[unsafe(no_mangle)] pub fn e5(a: &mut [u32], b: &[u32; 9]) { for x in a { match *x { 1 => marked(1), 5 => *x = b[1], 9 => sink(2), 7 => return, _ => {} } } } // rustc -O -Ccodegen-units=1: LoopContainsUnsupportedSwitch
#[unsafe(no_mangle)] pub unsafe fn e6(a: *mut u32, n: *const u32) { let mut i = 0; unsafe { while i < *n { *a.add(i as usize) += 1; i += 1 } } } // rustc -O -Ccodegen-units=1: UnsupportedUncountableLoop
#[unsafe(no_mangle)] pub unsafe fn e7(a: *mut u32, b: *const u32, c: *const u32, n: usize) { for i in 0..n { unsafe { *a.add(i) = *b.add(i) + *c.add(i) } } } // rustc -O -Ccodegen-units=1 -Cllvm-args=-vectorize-memory-check-threshold=1: TooManyMemoryRuntimeChecks
#[unsafe(no_mangle)] pub fn e3(a: &mut [u32], b: &[u32]) { for (x, y) in a.iter_mut().zip(b) { *x += y } } // heeded

#[unsafe(no_mangle)] pub fn f1(a: &mut [u32]) { for x in a { marked(*x); *x += 2 } } // rustc -O -Ccodegen-units=1: CantVectorizeLibcall
#[unsafe(no_mangle)] pub unsafe fn f2(a: *mut u32, b: *const u32, at: *const u8, n: usize) { for i in 0..n { unsafe { *a.add(i) += *b.add(*at.add(i) as usize) } } } // rustc -O -Ccodegen-units=1: CantIdentifyArrayBounds
#[unsafe(no_mangle)] pub fn f3(a: &mut [u32], b: &[u32]) { for (x, y) in a.iter_mut().zip(b) { *x ^= y } } // heeded

#[unsafe(no_mangle)] pub unsafe fn g1(a: *mut u32, k: *const u32, n: usize) { for i in 0..n { unsafe { *a.add(i) = *k } } } // rustc -O -Ccodegen-units=1: LoadWithLoopInvariantAddressInvalidated
#[unsafe(no_mangle)] pub unsafe fn g2(a: *mut u32, k: *const u32) -> u32 { unsafe { *a = *k + 1; *k } } // rustc -O -Ccodegen-units=1: LoadClobbered
#[unsafe(no_mangle)] pub unsafe fn g3(a: *mut u32, k: *const u32, n: usize) -> u32 { let x = unsafe { *k }; for i in 0..n { unsafe { *a.add(i) = x } } x } // heeded
