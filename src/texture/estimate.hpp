#pragma once

#include "texture/build.hpp"
#include "texture/read/read.hpp"

namespace smelt::texture {

/// Roughly how long one core takes to read an image and build its texture.
double estimate_seconds(const ImageHeader& header, const Recipe& recipe);

/// The most memory that this holds at once, if the file's bytes are freed when they have been decoded.
std::uint64_t estimate_memory(const ImageHeader& header, std::uint64_t file_size, const Recipe& recipe);

} // namespace smelt::texture
