struct Column { unsigned char *cells; unsigned long count; };
void flag(Column &c) {
    for (unsigned long i = 0; i < c.count; i++) c.cells[i] |= 0x40; // clang -O3: restrict on the reference parameters
}
void flag_again(Column &c) {
    for (unsigned long i = 0; i < c.count; i++) c.cells[i] |= 0x41; // gcc -O3: restrict on the reference parameters
}

static int leaf(int x) { return x * 3; }
int top(int x) { return leaf(x) + 1; } // clang -O2: noinline on the callee
int top_again(int x) { return leaf(x) + 2; } // gcc -O2: noinline on the callee

volatile int v;
void loops(int *a, int n) {
    for (int i = 0; i < n; i++) a[i] += 1; // clang -O2 -fno-unroll-loops: #pragma clang loop vectorize(disable); -fno-vectorize
    for (int i = 0; i < 6; i++) v = i; // clang -O2: #pragma GCC unroll 1; -fno-unroll-loops
}
void more_loops(int *a, int n) {
    for (int i = 0; i < n; i++) a[i] += 2; // gcc -O3 --param=vect-epilogues-nomask=0 -fdisable-tree-cunroll: -fno-tree-loop-vectorize
    for (int i = 0; i < 6; i++) v = i; // gcc -O3 -fno-tree-vectorize: #pragma GCC unroll 1
}
void clear(int *a, int n) {
    for (int i = 0; i < n; i++) a[i] = 0; // clang -O2: no_builtin on the function; -mllvm -disable-loop-idiom-all
}
void clear_again(int *a, int n) {
    for (int i = 0; i < n; i++) a[i] = -1; // gcc -O2 -fno-tree-vectorize: -fno-tree-loop-distribute-patterns
}
void pair(long *__restrict a, long *b) { a[0] = b[0] + 1; a[1] = b[1] + 1; } // gcc -O2: -fno-tree-slp-vectorize
void four(int *__restrict a, int *b) { a[0] = b[0] + 1; a[1] = b[1] + 1; a[2] = b[2] + 1; a[3] = b[3] + 1; } // clang -O2: -fno-slp-vectorize
