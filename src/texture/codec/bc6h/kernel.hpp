#pragma once

#include "texture/codec/encode.hpp"

#include <array>

namespace smelt::texture::bc6h {

/// Blocks from anywhere in an image, side by side as if they were one strip of it.
struct Batch {
    /// A whole number of vectors for every instruction set.
    static constexpr int capacity = 16;
    /// A block's row is four RGBA texels of unsigned half floats, two halves to a word.
    static constexpr int words_per_row = 8;

    alignas(64) std::array<std::array<std::int32_t, words_per_row * capacity>, 4> rows{};
    int count = 0;
};

/// What a kernel makes of a batch.
struct Encoded {
    /// End to end.
    std::array<std::int32_t, 4 * Batch::capacity> blocks;
    /// Each block's weighted sum of squared differences, in the bits of half floats.
    std::array<float, Batch::capacity> errors;
};

/// How hard a kernel tries.
struct Effort {
    /// How many of the most promising partitions are fitted.
    int partitions = 1;
    /// From how many first guesses the best of them, or the whole block, is fitted.
    int seeds = 1;
};

/// One attempt at encoding blocks. Its result replaces that of earlier passes where it has less error.
struct Pass {
    void (*kernel)(const Batch& batch, const Effort& effort, Weights weights, Encoded& out);
    Effort effort;
    /// Blocks that earlier passes brought to this error or less skip this pass and the rest.
    float good_enough = 0;
};

inline constexpr std::size_t pass_count = 2;

struct Plan {
    /// `to_half` of each value, with negative ones as 0, for a row of a batch.
    void (*to_halves)(std::span<const float> values, std::int32_t* out);
    std::array<Pass, pass_count> passes;
};

Plan plan_for(const EncodeOptions& options);

} // namespace smelt::texture::bc6h
