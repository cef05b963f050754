#pragma once

#include "texture/codec/format.hpp"
#include "texture/codec/instruction_set.hpp"

#include <string>

namespace smelt::texture {

enum class Quality { Fast, Normal, Best };

/// How errors in red, green and blue count against each other.
enum class Weights { Uniform, Luminance };

struct EncodeOptions {
    Quality quality = Quality::Normal;
    Weights weights = Weights::Uniform;
    /// The GPU will sample the format's sRGB variant, which in ASTC rounds differently.
    bool srgb = false;
    /// The dB of PSNR that BC1 and BC7 may give up for blocks that zstd packs smaller.
    double rdo = 0;
    /// One that the CPU supports. It changes the speed, never the bytes.
    InstructionSet instruction_set = fastest_instruction_set();
};

/// Encodes an image of any size from 1x1 up, on every thread that the process may use. `pixels` has the format's
/// depth and `out` is `encoded_size` long. The bytes depend on neither the CPU nor the thread count, and an opaque
/// image decodes with alpha 255 everywhere.
void encode(PixelView pixels, Format format, const EncodeOptions& options, std::span<std::uint8_t> out);

/// The versions of the libraries that shape encoded bytes.
std::string encoder_versions();

} // namespace smelt::texture
