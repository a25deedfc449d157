// A line that names a compiler and a kind is rejected for it. The flags after `=>` follow the advice, or else the next line
// marked "heeded" does.
#define EACH for (int i = 0; i < n; i++)
typedef int *restrict ints;
int length(const int *);
volatile int v;
struct bounded { int n; };

void a1(int *a, struct bounded *b) { for (int i = 0; i < b->n; i++) a[i] += 1; } // clang-19 -O2: CantComputeNumberOfIterations | gcc-12 -O3: UnknownIterations
void a2(int *a, struct bounded *b) { int n = b->n; EACH a[i] += 1; } // heeded

void b1(ints a) { for (int i = 0; a[i]; i++) a[i] += 1; } // clang-22 -O2: UnsupportedUncountableLoop
void b2(ints a) { int n = length(a); EACH a[i] += 1; } // heeded

void c1(ints a, ints b, int n) { EACH { if (!b[i]) break; a[i] += 1; } } // clang-22 -O2: PotentiallyFaultingEarlyExitLoop | gcc-12 -O3: ControlFlow
void c2(ints a, ints b) { int n = length(b); EACH a[i] += 1; } // heeded

void d1(ints a, int n) { for (float x = 0; x < n; x += 1) a[(int)x] = 1; } // clang-19 -O2: NoIntegerInductionVariable
void d2(ints a, int n) { EACH a[i] = i; } // heeded

void e1(ints a, ints b, int n) { EACH switch (b[i]) { case 1: a[i] += 3; break; case 5: a[i] *= 7; break; case 9: a[i] ^= 1; } } // clang-19 -O2: LoopContainsSwitch
void e2(ints a, ints b, int n) { EACH a[i] = (a[i] + (b[i] == 1 ? 3 : 0)) * (b[i] == 5 ? 7 : 1) ^ (b[i] == 9); } // heeded

int f1(ints a, int n) { int s = 0; EACH s = s * 3 + a[i]; return s; } // clang-19 -O2: NonReductionValueUsedOutsideLoop | gcc-12 -O3: Dependence
int f2(ints a, ints weights, int n) { int s = 0; EACH s += a[i] * weights[i]; return s; } // heeded

void g1(ints a, int n) { EACH a[i + 2] = a[i + 1] / (a[i] | 1); } // clang-19 -O2: UnsafeDep
void g2(ints a, ints to, int n) { EACH to[i + 2] = a[i + 1] + (a[i] | 1); } // heeded

void h1(ints a, ints b, int n) { EACH a[b[i]] += i; } // gcc-12 -O3: Alias
void h2(ints a, int n) { EACH a[i] += i; } // heeded

void i1(int *a, int *sum, int n) { EACH if (a[i] > 0) *sum += a[i]; } // clang-19 -O2: UnsafeDep
void i2(int *a, int *sum, int n) { int s = *sum; EACH if (a[i] > 0) s += a[i]; *sum = s; } // heeded

float sinf(float);
void sink(int);
static inline int twice(int x) { return 2 * x; }
void j1(float *restrict a, int n) { EACH a[i] = sinf(a[i]); } // clang-19 -O2: CantVectorizeLibcall => -fno-math-errno -fveclib=libmvec
void j2(ints a, int n) { EACH a[i] = length(a); } // gcc-12 -O3: ClobbersMemory
void j3(ints a, int n) { EACH a[i] = twice(a[i]); } // heeded

float k1(float *a, int n) { float s = 0; EACH s += a[i]; return s; } // clang-19 -O2: CantReorderFPOps => -ffast-math
void k2(long *restrict a, long *restrict b, int n) { EACH if (b[i]) a[i] = b[i]; } // clang-19 -O2: VectorizationNotBeneficial => -march=x86-64-v3
void k3(long *restrict a, long *restrict b, int n) { EACH a[i] = a[i] > b[i] ? a[i] : b[i]; } // gcc-12 -O3: UnsupportedStatement => -march=x86-64-v3
void k4(ints a, int n) { EACH a[i] += 1; } // gcc-12 -O2: NotProfitable => -O3
void k5(int *a, int *b, int n) { EACH a[i] += b[i]; } // clang-19 -Os: CantVersionLoopWithOptForSize => -O2
void k6(float *restrict a, int n) { EACH a[i] *= 0.1; } // clang-19 -O2: VectorMixedPrecision
void k7(float *restrict a, int n) { EACH a[i] *= 0.1f; } // heeded

void l1(int *a, int *b, int *at, int n) { EACH a[i] = b[at[i]] * 3 + at[i] / 7; } // clang-19 -O2: CantIdentifyArrayBounds
void l2(int *a, int *b, int *at, int n) { EACH a[i] = b[i] * 3 + at[i] / 7; } // heeded

void m1(ints a, int k, int n) { EACH a[i + 1] = a[i] / 3; } // gcc-12 -O3: Dependence
void m2(int *a, int n) { EACH a[i + 1] = a[i + 2] + a[i] + a[i - 1]; } // gcc-12 -O3 -fno-predictive-commoning -fno-tree-pre: Dependence/memory
void m3(ints a, ints to, int n) { EACH to[i + 1] = a[i + 2] + a[i] + a[i - 1]; } // heeded

void n1(ints a, ints b, int n) { EACH { a[i] = b[i] * 5; b[0] = i; } } // gcc-12 -O3: DataReference
void n2(ints a, ints b, int n) { EACH a[i] = b[i] * 5; b[0] = n - 1; } // heeded

void o1(ints a, ints b, int n) { EACH { if (b[i] == 1) break; if (a[i] == 2) break; if (a[i] == b[i]) break; v = 1; } } // clang-22 -O2: TooManyUncountableEarlyExits
int table[512], other[512];
void o2(void) { for (int i = 0; i < 512; i++) { if (!table[i]) break; other[i] += 1; } } // clang-22 -O2: WritesInEarlyExitLoop
void o5(ints a, ints b) { int n = length(b); EACH a[i] += 5; } // heeded

void q1(int *a, int *k, int n) { EACH a[i] = *k; } // clang-19 -O2: LoadWithLoopInvariantAddressInvalidated
void q2(ints a, ints k, int n) { EACH if (a[i]) a[i] = *k; } // clang-19 -O2: LoadWithLoopInvariantAddressCondExecuted
int q3(int *a, int *k) { int x = *k; *a = x + 1; return *k; } // clang-19 -O2: LoadClobbered
int q4(ints a, ints k, int n) { int x = *k; EACH if (a[i]) a[i] = x; return *k; } // heeded

void s2(int *a, unsigned from, unsigned long n) { for (unsigned long i = 0; i < n; i++) a[from++] += 1; } // clang-19 -O2 -mllvm -vectorize-scev-check-threshold=0: TooManySCEVRunTimeChecks
void s3(int *a, int *b, int *c, int n) { EACH a[i] = b[i] + c[i]; } // clang-19 -O2 -mllvm -vectorize-memory-check-threshold=1: CantReorderMemOps
void s4(ints a, ints b, ints c, int n) { EACH a[i] = b[i] ? c[i] & b[i] : c[i]; } // heeded
void s6(float *restrict a, int n) { EACH a[i] *= 3; } // clang-19 -O2 --target=armv7a-linux-gnueabihf -mfpu=neon: UnsafeFP => -ffast-math
