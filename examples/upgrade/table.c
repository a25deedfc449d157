#include "table.h"

size_t column_width(const char *const *cells, size_t count) {
  size_t widest = 0;
  for (size_t row = 0; row < count; row++) {
    const char *end = cells[row];
    while (*end)
      end++;
    size_t width = end - cells[row];
    if (width > widest)
      widest = width;
  }
  return widest;
}
