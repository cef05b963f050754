#pragma once

#include "texture/codec/encode.hpp"

#include <array>

namespace smelt::texture::bc6h {

/// Blocks side by side, as four rows of float RGBA texels.
struct Strip {
    /// A whole number of vectors for every instruction set. Rows are this many blocks long, whatever `count` is.
    static constexpr int capacity = 16;

    std::array<const float*, 4> rows;
    int count;
};

/// End to end.
using EncodedStrip = std::array<std::int32_t, 4 * Strip::capacity>;

void encode_strip(const Strip& strip, const EncodeOptions& options, EncodedStrip& out);

} // namespace smelt::texture::bc6h
