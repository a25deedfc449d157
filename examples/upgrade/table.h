#include <stddef.h>

/* The length of the longest of `count` cells. */
size_t column_width(const char *const *cells, size_t count);
