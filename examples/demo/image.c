/* A few image filters. image.ll is made from this file by
   clang -O2 -Xclang -disable-llvm-passes -gline-tables-only -fno-discard-value-names \
     -fdebug-compilation-dir=. -S -emit-llvm image.c */
enum { SIDE = 512 };
typedef float Image[SIDE][SIDE];

void log_step(const char *name);

static float mix(float a, float b, float share) { return a + (b - a) * share; }

static float smooth(Image in, int y, int x) {
  float row = in[y][x - 1] + in[y][x + 1], column = in[y - 1][x] + in[y + 1][x];
  float corners = in[y - 1][x - 1] + in[y - 1][x + 1] + in[y + 1][x - 1] + in[y + 1][x + 1];
  return (4 * in[y][x] + 2 * (row + column) + corners) / 16;
}

void blur(Image out, Image in) {
  log_step("blur");
  for (int y = 1; y < SIDE - 1; y++)
    for (int x = 1; x < SIDE - 1; x++) out[y][x] = smooth(in, y, x);
}

void sharpen(Image out, Image in) {
  log_step("sharpen");
  for (int y = 1; y < SIDE - 1; y++)
    for (int x = 1; x < SIDE - 1; x++) out[y][x] = mix(smooth(in, y, x), in[y][x], 2);
}

void warp(Image out, Image in) {
  for (int y = 0; y < SIDE; y++)
    for (int x = 0; x < SIDE; x++) out[y][x] = in[y][x * y / SIDE];
}

void map(Image image, float (*filter)(float)) {
  for (int y = 0; y < SIDE; y++)
    for (int x = 0; x < SIDE; x++) image[y][x] = filter(image[y][x]);
}
