#pragma once

// A function marked SMELT_AVX2 may be called only if `has_avx2`.

#include "lanes.hpp"

// Elsewhere the compiler's library may lack the test of the CPU, and on Windows GCC misaligns wide vectors.
#if defined(SMELT_SSE2) && defined(__x86_64__) && defined(__linux__)
#define SMELT_AVX2 __attribute__((target("avx2")))

namespace smelt::runtime {

inline bool has_avx2() {
    return __builtin_cpu_supports("avx2");
}

} // namespace smelt::runtime

#endif
