/* What the `damage` program and the fuzzer do to a file of the runtime's. */

#ifndef SMELT_TESTS_USE_H
#define SMELT_TESTS_USE_H

#include <smelt_formats.h>
#include <stddef.h> /* NOLINT(modernize-deprecated-headers): this is C. */

#ifdef __cplusplus
extern "C" {
#endif

/* Opens the bytes as whatever they are, and uses them as a game would. Returns whether they passed for a sound file,
 * and aborts if memory leaks. */
int use_product(const void* bytes, size_t size);

/* Mends the checksums of a damaged file, so that the checks behind them are reached. */
void seal(uint8_t* file, size_t size);

#ifdef __cplusplus
}
#endif

#endif
