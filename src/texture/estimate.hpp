#pragma once

#include "texture/build.hpp"

namespace smelt::texture {

struct Estimate {
    /// On one core, roughly.
    double seconds = 0;
    /// The most bytes held at once.
    std::uint64_t memory = 0;
};

/// What building a file takes, judged by its header. Throws Error if the recipe is impossible.
Estimate estimate_build(const ReadAt& file, std::uint64_t file_size, const Recipe& recipe);

} // namespace smelt::texture
