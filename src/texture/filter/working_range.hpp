#pragma once

// What the ways into and out of the working space agree on.

#include "texture/filter/resample.hpp"

namespace smelt::texture {

using Integers [[gnu::vector_size(16)]] = std::int32_t;
using Shorts [[gnu::vector_size(16)]] = std::uint16_t;

/// The weight of a transparent texel. One opaque texel outweighs a whole image of them, yet where all are transparent
/// the colours still get their plain mean, which keeps any padding that an artist painted there.
constexpr float least_weight = 0x1p-50f;

/// Floats are clamped to this, so that sums stay finite even after decoding from sRGB and weighting.
constexpr float largest_value = 0x1p32f;

// With a constant for a bound, GCC spends four instructions on the plain form.
inline Texel at_least(Texel texel, float low) {
#ifdef __SSE2__
    return __builtin_ia32_maxps(texel, Texel{low, low, low, low});
#else
    return texel > low ? texel : low;
#endif
}

inline Texel at_most(Texel texel, float high) {
#ifdef __SSE2__
    return __builtin_ia32_minps(texel, Texel{high, high, high, high});
#else
    return texel < high ? texel : high;
#endif
}

inline Texel clamp(Texel texel, float low, float high) {
    return at_most(at_least(texel, low), high);
}

} // namespace smelt::texture
