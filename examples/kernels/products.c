/* Matrix products, over each kind of array and counter. Every function is one SCoP. */
#include <stddef.h>

#define N 256

double P[N][N], Q[N][N], R[N][N];

void product_of_globals(void) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      for (int k = 0; k < N; k++)
        R[i][j] += P[i][k] * Q[k][j];
}

void product_fixed(float C[N][N], const float A[N][N], const float B[N][N]) {
  for (size_t i = 0; i < N; i++)
    for (size_t j = 0; j < N; j++) {
      float sum = 0;
      for (size_t k = 0; k < N; k++)
        sum += A[i][k] * B[k][j];
      C[i][j] = sum;
    }
}

void product_variable(int n, int m, int l, double alpha, double beta,
                      double C[n][m], double A[n][l], double B[l][m]) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < m; j++)
      C[i][j] *= beta;
    for (int k = 0; k < l; k++)
      for (int j = 0; j < m; j++)
        C[i][j] += alpha * A[i][k] * B[k][j];
  }
}

void product_flat(int n, int m, int l, double *C, const double *A, const double *B) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      for (int k = 0; k < l; k++)
        C[i * m + j] += A[i * l + k] * B[k * m + j];
}

void product_flat_size_t(size_t n, size_t stride, float *C, const float *A, const float *B) {
  for (size_t i = 0; i < n; i++)
    for (size_t j = 0; j < n; j++)
      for (size_t k = 0; k < n; k++)
        C[i * stride + j] += A[i * stride + k] * B[k * stride + j];
}

void product_tiled(int n, double *C, const double *A, const double *B) {
  for (int ii = 0; ii < n; ii += 32)
    for (int kk = 0; kk < n; kk += 32)
      for (int i = ii; i < (ii + 32 < n ? ii + 32 : n); i++)
        for (int k = kk; k < (kk + 32 < n ? kk + 32 : n); k++)
          for (int j = 0; j < n; j++)
            C[i * n + j] += A[i * n + k] * B[k * n + j];
}

void product_batched(int count, int n, float *C, const float *A, const float *B) {
  for (int b = 0; b < count; b++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        for (int k = 0; k < n; k++)
          C[(b * n + i) * n + j] += A[b * n * n + i * n + k] * B[k * n + j];
}

/* y = A^T A x, through a variable-length array on the stack. */
void normal_product(int n, int m, double A[n][m], const double *x, double *y) {
  double t[n];
  for (int i = 0; i < n; i++) {
    t[i] = 0;
    for (int j = 0; j < m; j++)
      t[i] += A[i][j] * x[j];
  }
  for (int j = 0; j < m; j++) {
    y[j] = 0;
    for (int i = 0; i < n; i++)
      y[j] += A[i][j] * t[i];
  }
}
