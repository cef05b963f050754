/* Truncates a file at every length and changes each of its bytes, and uses whatever still opens: damage FILE
 *
 * Prints how many truncations and how many flips went unnoticed. The sanitizers end it at any read outside. */

#include "use.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* `use_product` finds leaks, and the sanitizer's own search needs rights that containers may lack. */
const char* __asan_default_options(void) {
    return "detect_leaks=0";
}

/* In memory of just that size, so that the sanitizer sees a read beyond it. */
static int use_copy(const uint8_t* original, size_t size, size_t at, int flip, int is_sealed) {
    uint8_t* copy = malloc(size > 0 ? size : 1);
    int opened;
    memcpy(copy, original, size);
    if (flip) copy[at] ^= (uint8_t)flip;
    if (is_sealed) seal(copy, size);
    opened = use_product(copy, size);
    free(copy);
    return opened;
}

int main(int count, char** words) {
    static uint8_t original[1 << 16];
    FILE* file = count == 2 ? fopen(words[1], "rb") : NULL;
    const size_t size = file ? fread(original, 1, sizeof original, file) : 0;
    int truncations = 0, flips = 0;
    if (!use_copy(original, size, 0, 0, 0)) return 1;
    for (size_t at = 0; at < size; ++at) {
        truncations += use_copy(original, at, 0, 0, 0);
        flips += use_copy(original, size, at, 0x04, 0);
        use_copy(original, size, at, 0x01, 1);
        use_copy(original, size, at, 0x10, 1);
        use_copy(original, size, at, 0xff, 1);
    }
    printf("%d truncations, %d flips\n", truncations, flips);
    return 0;
}
