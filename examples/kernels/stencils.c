/* Stencils in one to three dimensions. Every function is one SCoP. */
#include <stddef.h>

#define N 512

void jacobi_1d(int steps, int n, float *A, float *B) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      B[i] = (A[i - 1] + A[i] + A[i + 1]) / 3;
    for (int i = 1; i < n - 1; i++)
      A[i] = B[i];
  }
}

void seidel_fixed(int steps, double A[N][N]) {
  for (int t = 0; t < steps; t++)
    for (int i = 1; i <= N - 2; i++)
      for (int j = 1; j <= N - 2; j++)
        A[i][j] = (A[i - 1][j] + A[i + 1][j] + A[i][j - 1] + A[i][j + 1]) / 4;
}

void jacobi_flat(int rows, int columns, float *out, const float *in) {
  for (int i = 1; i < rows - 1; i++)
    for (int j = 1; j < columns - 1; j++)
      out[i * columns + j] = in[(i - 1) * columns + j] + in[(i + 1) * columns + j] +
                             in[i * columns + j - 1] + in[i * columns + j + 1];
}

void jacobi_with_halo(int n, float *out, const float *in) {
  int width = n + 2;
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= n; j++) {
      int at = i * width + j;
      out[at] = in[at - width] + in[at + width] + in[at - 1] + in[at + 1];
    }
}

void heat_variable(size_t n, size_t m, size_t l, double B[n][m][l], double A[n][m][l]) {
  for (size_t i = 1; i + 1 < n; i++)
    for (size_t j = 1; j + 1 < m; j++)
      for (size_t k = 1; k + 1 < l; k++)
        B[i][j][k] = A[i - 1][j][k] + A[i + 1][j][k] + A[i][j - 1][k] + A[i][j + 1][k] +
                     A[i][j][k - 1] + A[i][j][k + 1] - 6 * A[i][j][k];
}

void heat_flat(int nx, int ny, int nz, double *B, const double *A) {
  for (int i = 1; i < nx - 1; i++)
    for (int j = 1; j < ny - 1; j++)
      for (int k = 1; k < nz - 1; k++)
        B[(i * ny + j) * nz + k] = A[((i - 1) * ny + j) * nz + k] + A[(i * ny + j + 1) * nz + k] +
                                   A[(i * ny + j) * nz + k - 1];
}

void convolve(int height, int width, float *out, const float *in, const float weights[3][3]) {
  for (int y = 1; y < height - 1; y++)
    for (int x = 1; x < width - 1; x++) {
      float sum = 0;
      for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
          sum += weights[dy + 1][dx + 1] * in[(y + dy) * width + x + dx];
      out[y * width + x] = sum > 0 ? sum : 0;
    }
}
