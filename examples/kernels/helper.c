/* A loop nest that is a FuncCall until its helpers are inlined, and a SCoP afterwards. */

static int at(int row, int column, int width) { return row * width + column; }

static float blend(float a, float b, float share) { return a + (b - a) * share; }

void fade(int height, int width, float *image, const float *target, float share) {
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++)
      image[at(y, x, width)] = blend(image[at(y, x, width)], target[at(y, x, width)], share);
}
