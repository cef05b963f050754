#include "texture/estimate.hpp"

#include "texture/filter/mips.hpp"

#include <algorithm>

namespace smelt::texture {
namespace {

// Nanoseconds a pixel. They order jobs and pace a progress bar, so being within a factor of two is enough.
constexpr double read_and_filter_cost = 12;

double encode_cost(Format format, Quality quality) {
    if (info(format).block_width == 1) return 1;
    return format == Format::Bc7 && quality == Quality::Normal ? 25 : 5;
}

/// A full chain adds a third to its top level.
double chain_factor(const Recipe& recipe) {
    return recipe.mips ? 4.0 / 3 : 1;
}

} // namespace

double estimate_seconds(const ImageHeader& header, const Recipe& recipe) {
    const double encoded_pixels = fit_within(header.extent, recipe.max_size).area() * chain_factor(recipe);
    return 1e-9 * (header.extent.area() * read_and_filter_cost +
                   encoded_pixels * encode_cost(recipe.formats.back(), recipe.encoding.quality));
}

std::uint64_t estimate_memory(const ImageHeader& header, std::uint64_t file_size, const Recipe& recipe) {
    const Extent top = fit_within(header.extent, recipe.max_size);
    const std::uint64_t source_pixels = header.extent.area() * bytes_per_pixel(header.depth);
    const std::uint64_t top_pixels = top.area() * bytes_per_pixel(header.depth);

    // Readers hold up to one more copy of the file or of the pixels, and so does resizing.
    const std::uint64_t reading = file_size + source_pixels + std::max(file_size, source_pixels);

    const Format format = recipe.formats.back();
    const Depth depth = info(format).depth;
    const auto product = static_cast<std::uint64_t>(encoded_size(format, top.width, top.height) * chain_factor(recipe));
    // Beside the top level stands either its copy at the encoder's depth or, later, the mips: at most half of that.
    const std::uint64_t encoder_input = top.area() * bytes_per_pixel(depth) / (depth == header.depth ? 2 : 1);
    return std::max(reading, product + top_pixels + encoder_input);
}

} // namespace smelt::texture
