#pragma once

#include "texture/image.hpp"

#include <array>
#include <optional>
#include <vector>

namespace smelt::texture {

struct SampleType {
    std::uint16_t bits = 0;
    /// One of TIFF's SAMPLEFORMAT values.
    std::uint16_t format = 0;

    /// Integers of 1 to 32 bits, and floats of 16, 24, 32 or 64.
    bool is_supported() const;

    /// The smallest that keeps this precision, or else the largest.
    Depth depth() const;
};

/// What the samples of a TIFF's pixels mean.
struct SampleLayout {
    enum class Model { Grey, InvertedGrey, Palette, Rgb, Cmyk };

    Model model = Model::Grey;
    SampleType type;
    int samples_per_pixel = 1;
    /// Whether each sample has a plane of its own.
    bool planar = false;
    std::optional<int> alpha_sample;
    std::vector<std::array<std::uint16_t, 3>> palette;

    int color_samples() const { return model == Model::Cmyk ? 4 : model == Model::Rgb ? 3 : 1; }
    bool uses(int sample) const { return sample < color_samples() || sample == alpha_sample; }
};

/// Adds what one decoded row of a strip or tile says to the `count` pixels from (x, y). Planes must come in order.
void place_samples(const SampleLayout& layout, int plane, const std::uint8_t* row, int count, Image& image, int x,
                   int y);

} // namespace smelt::texture
