#pragma once

#include "cli/harness/images.hpp"

namespace smelt::test {

/// What the sample game saved.
struct Picture {
    /// A BMP of 24 bits.
    explicit Picture(std::string_view file);

    Rgba at(int x, int y) const { return pixels[y * width + x]; }
    int count(const std::function<bool(const Rgba&)>& test) const;
    /// How many pixels are clearly not the other's.
    int differences(const Picture& other) const;

    int width = 0, height = 0;
    std::vector<Rgba> pixels;
};

} // namespace smelt::test
