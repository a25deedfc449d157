/* Compresses generated text with zlib at three levels, and checks the round trip. */
#include <stdio.h>
#include <string.h>

#include "zlib.h"

enum { SIZE = 1 << 19 };
static unsigned char text[SIZE], packed[2 * SIZE], unpacked[SIZE];

int main(void) {
  unsigned seed = 7;
  for (size_t at = 0; at < SIZE; at++) {
    seed = seed * 69069 + 1;
    text[at] = at > 999 && seed >> 29 ? text[at - 1 - at / 16 % 997] : "etaoin shrdlu.\n,"[seed >> 20 & 15];
  }
  for (int level = 1; level <= 9; level += 4) {
    uLongf packed_size = sizeof packed, size = SIZE;
    if (compress2(packed, &packed_size, text, SIZE, level) || uncompress(unpacked, &size, packed, packed_size)) return 1;
    printf("%lu %lx %d\n", packed_size, crc32(0, packed, packed_size), memcmp(text, unpacked, SIZE));
  }
}
