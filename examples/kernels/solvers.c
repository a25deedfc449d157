/* Triangular solvers and factorisations. Every function is one SCoP. */
#include <stddef.h>

#define N 128

void forward_fixed(const double L[N][N], double *x, const double *b) {
  for (int i = 0; i < N; i++) {
    x[i] = b[i];
    for (int j = 0; j < i; j++)
      x[i] -= L[i][j] * x[j];
    x[i] /= L[i][i];
  }
}

void backward_flat(int n, const double *U, double *x) {
  for (int i = n - 1; i >= 0; i--) {
    for (int j = i + 1; j < n; j++)
      x[i] -= U[i * n + j] * x[j];
    x[i] /= U[i * n + i];
  }
}

void backward_size_t(size_t n, const double U[n][n], double *x) {
  for (size_t i = n; i-- > 0;) {
    for (size_t j = i + 1; j < n; j++)
      x[i] -= U[i][j] * x[j];
    x[i] /= U[i][i];
  }
}

void lu_variable(int n, double A[n][n]) {
  for (int k = 0; k < n; k++)
    for (int i = k + 1; i < n; i++) {
      A[i][k] /= A[k][k];
      for (int j = k + 1; j < n; j++)
        A[i][j] -= A[i][k] * A[k][j];
    }
}

void lu_flat(int n, float *A) {
  for (int k = 0; k < n; k++)
    for (int i = k + 1; i < n; i++) {
      A[i * n + k] /= A[k * n + k];
      for (int j = k + 1; j < n; j++)
        A[i * n + j] -= A[i * n + k] * A[k * n + j];
    }
}

/* A = L D L^T. It reads the counter j after its loop has ended. */
void ldl_flat(int n, double *A, double *D) {
  for (int i = 0; i < n; i++) {
    int j;
    for (j = 0; j < i; j++) {
      for (int k = 0; k < j; k++)
        A[i * n + j] -= A[i * n + k] * A[j * n + k] * D[k];
      A[i * n + j] /= D[j];
    }
    D[j] = A[i * n + i];
    for (int k = 0; k < i; k++)
      D[i] -= A[i * n + k] * A[i * n + k] * D[k];
  }
}
