#pragma once

#include "texture/codec/encode.hpp"
#include "texture/codec/kernels/line_format.hpp"

#include <array>
#include <vector>

namespace smelt::texture {

/// Blocks of 4x4 RGBA texels from anywhere in an image, side by side as if they were one strip of it.
struct Batch {
    /// A whole number of vectors for every instruction set.
    static constexpr int capacity = 32;

    alignas(64) std::array<std::array<std::uint32_t, 4 * capacity>, 4> rows{};
    int count = 0;
};

/// What a kernel makes of a batch.
struct Encoded {
    /// End to end.
    std::array<std::uint32_t, 4 * Batch::capacity> blocks;
    /// Each block's sum of squared errors, where a later pass may need it. A plan of one pass may leave it 0.
    std::array<float, Batch::capacity> errors;
};

using Kernel = void(const Batch& batch, const Effort& effort, Encoded& out);

/// One attempt at encoding blocks. Its result replaces that of earlier passes where it has less error.
struct Pass {
    Kernel* kernel;
    Effort effort;
    /// Blocks that earlier passes brought to this error or less skip this pass and the rest.
    float good_enough = 0;
};

/// The passes for blocks whose alpha is 255 throughout, and for the others.
struct Plan {
    std::vector<Pass> opaque;
    std::vector<Pass> translucent;
};

/// Its passes for translucent blocks make texels with alpha below 128 transparent.
Plan bc1_plan(const EncodeOptions& options);
Plan bc2_plan(const EncodeOptions& options);
Plan bc3_plan(const EncodeOptions& options);
Plan bc4_plan(const EncodeOptions& options);
Plan bc4s_plan(const EncodeOptions& options);
Plan bc5_plan(const EncodeOptions& options);
Plan bc5s_plan(const EncodeOptions& options);
Plan bc7_plan(const EncodeOptions& options);

} // namespace smelt::texture
