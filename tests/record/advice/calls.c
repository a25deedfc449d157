// A line that names a compiler and a kind is rejected for it. The flags after `=>` follow the advice, or else the next line
// marked "heeded" does.
#include <setjmp.h>
#include <stdarg.h>
volatile int v;
void sink(int), fill(char *);
#define CALLS4(x) sink(x); sink(x + 1); sink(x + 2); sink(x + 3);
#define CALLS16(x) CALLS4(x) CALLS4(x + 4) CALLS4(x + 8) CALLS4(x + 12)

int elsewhere(int);
static inline int here(int x) { return x + v; }
int a1(int x) { return elsewhere(x); } // clang-19 -O2: NoDefinition | gcc-12 -O2: BodyNotAvailable
int a2(int x) { return here(x); } // heeded

inline __attribute__((gnu_inline)) void whole(int x) { if (x < 0) { CALLS16(x) CALLS16(v) } v = x; }
static __attribute__((noinline)) void rare(int x) { CALLS16(x) CALLS16(v) }
void split(int x) { if (x < 0) rare(x); v = x; }
void b1(int x) { whole(x); v = 1; } // clang-19 -O2: TooCostly | gcc-12 -O2: MaxInlineInsnsSingle
void b2(int x) { split(x); v = 1; } // heeded

void roomy(void) { char room[4000]; fill(room); }
void snug(void) { char room[40]; fill(room); }
void c1(int n) { roomy(); if (n) c1(n - 1); v = 1; } // clang-19 -O2: NeverInline/stack
void c2(int n) { snug(); v = n; } // heeded

void countdown(int n) { if (n) { countdown(n - 1); v = n; } }
void count_up(int n) { for (int i = 1; i <= n; i++) v = i; }
void d1(int n) { countdown(n); v = 1; } // clang-19 -Os: NeverInline/recursive
void d2(int n) { count_up(n); v = 1; } // heeded

int any(int n, ...) { va_list list; va_start(list, n); n += va_arg(list, int); va_end(list); return n + v; }
int two(int n, int m) { return n + m + v; }
int e1(int x) { return any(1, x); } // clang-19 -O2: NeverInline/varargs | gcc-12 -O2: NotInlinable
int e2(int x) { return two(1, x); } // heeded

jmp_buf point;
void guarded(int x) { if (x < 0 && !setjmp(point)) sink(x); v = x; }
void guard(int x) { if (!setjmp(point)) sink(x); }
void unguarded(int x) { if (x < 0) guard(x); v = x; }
void f1(int x) { guarded(x); v = 1; } // clang-19 -O2: NeverInline/returns-twice
void f2(int x) { unguarded(x); v = 1; } // heeded

void sized(int n) { char room[n]; fill(room); }
void g1(int n) { sized(n); v = 1; } // clang-19 -O2: NeverInline/dynamic-alloca
void g2(int n) { snug(); v = n; } // heeded

void jump(int x) { static void *to[] = {&&a, &&b}; goto *to[x]; a: v = 1; b: v = 2; }
void choose(int x) { switch (x) { case 0: v = 1; default: v = 2; } }
void h1(int x) { jump(x); v = 1; } // clang-19 -O2: NeverInline/indirect-branch
void h2(int x) { choose(x); v = 1; } // heeded

__attribute__((target("avx2"))) void modern(int x) { v = x; }
void i1(int x) { modern(x); v = 1; } // clang-19 -O2: NeverInline/conflicting-attributes | gcc-12 -O2: Mismatch
__attribute__((target("avx2"))) void i2(int x) { modern(x); v = 1; } // heeded

__attribute__((noinline)) void kept(int x) { v = x; }
void plain(int x) { v = x; }
void j1(int x) { kept(x); v = 1; } // clang-19 -O2: NeverInline/noinline
__attribute__((optnone, noinline)) void j2(int x) { plain(x); v = 1; } // clang-19 -O2: NeverInline/optnone
void j4(int x) { plain(x); v = 1; } // heeded
void j5(int x) { plain(x); v = 5; } // clang-19 -O2 -fPIC -fsemantic-interposition: NeverInline/interposable => -fno-semantic-interposition | gcc-12 -O2 -fPIC: Overwritable => -fno-semantic-interposition

void medium(int x) { CALLS4(x) CALLS4(x + 4) }
void k1(int x) { medium(x); v = 1; } // gcc-12 -O2: MaxInlineInsnsAuto => --param=max-inline-insns-auto=100 | gcc-12 -O2 --param=max-inline-insns-auto=100 -fno-inline-functions: NotDeclaredInline => -finline-functions
void k3(int x) { medium(x); v = 3; } // gcc-12 -O3 --param=large-function-insns=1 --param=large-function-growth=1: LargeFunctionGrowth => --param=large-function-growth=400
void k4(int x) { medium(x); v = 4; } // gcc-12 -O3 --param=large-unit-insns=1 --param=inline-unit-growth=0: UnitGrowth => --param=inline-unit-growth=400
void k5(int x) { roomy(); v = 5; } // gcc-12 -O2 -fno-early-inlining -fconserve-stack: LargeStackFrameGrowth => --param=large-stack-frame=9000

void few(int x) { CALLS4(x) }
__attribute__((cold)) void l1(int x) { few(x); v = 1; } // gcc-12 -O2: UnlikelyCall
__attribute__((hot)) void l2(int x) { few(x); v = 2; } // heeded

void m1(int n) { if (n) { m1(n - 1); CALLS16(n) CALLS16(v) } } // gcc-12 -O2: Recursive
void m2(int n) { count_up(n); v = 2; } // heeded
