#pragma once

#include "texture/codec/format.hpp"
#include "texture/codec/instruction_set.hpp"

namespace smelt::texture {

enum class Quality { Fast, Normal };

struct EncodeOptions {
    Quality quality = Quality::Normal;
    /// One that the CPU supports. It changes the speed, never the bytes.
    InstructionSet instruction_set = fastest_instruction_set();
};

/// Encodes an image of any size from 1x1 up, on every thread that the process may use. `pixels` has the format's
/// depth and `out` is `encoded_size` long. The bytes depend on neither the CPU nor the thread count, and an opaque
/// image decodes with alpha 255 everywhere.
void encode(PixelView pixels, Format format, const EncodeOptions& options, std::span<std::uint8_t> out);

} // namespace smelt::texture
