#include "texture/estimate.hpp"

#include "texture/read/read.hpp"

namespace smelt::texture {
namespace {

// Nanoseconds a pixel. They order jobs and pace a progress bar, so being within a factor of two is enough.
constexpr double read_and_filter_cost = 12;
constexpr double rdo_cost = 300;
constexpr double prefilter_cost = 2000;

double encode_cost(Format format, const EncodeOptions& options) {
    const auto by_quality = [&](double fast, double normal, double best) {
        const double base = options.quality == Quality::Fast     ? fast
                            : options.quality == Quality::Normal ? normal
                                                                 : best;
        return base + (options.rdo > 0 && has_rdo(format) ? rdo_cost : 0);
    };
    switch (info(format).family) {
    case Family::Plain: return 1;
    case Family::Etc2: return by_quality(13, 24, 115);
    case Family::Astc: return by_quality(1400, 3300, 7500);
    case Family::Bc: break;
    }
    return format == Format::Bc7 || format == Format::Bc6h ? by_quality(4, 22, 130) : by_quality(2, 3, 35);
}

/// With every channel in use, and for a search the last compressed candidate, which stands for those before it.
Format likely_format(const Recipe& recipe, Depth depth, std::optional<Format> stored) {
    const FormatNeeds needs{.use = {true, true, true, true}, .depth = depth, .stored = stored};
    const auto formats = candidate_formats(recipe.format, needs, recipe.container);
    const auto compressed = std::find_if(formats.rbegin(), formats.rend() - 1,
                                         [](Format format) { return info(format).family != Family::Plain; });
    return *compressed;
}

} // namespace

Estimate estimate_build(const ReadAt& file, std::uint64_t file_size, const Recipe& recipe) {
    const auto stored = peek_texture(file);
    const auto header = stored ? ImageHeader{stored->extent, info(stored->format).depth} : peek_image(file);
    // A file with no readable header fails at once.
    if (!header) return {.memory = file_size};

    const Processing& processing = recipe.processing;
    const Arrangement& arrangement = recipe.arrangement;
    const Format format = likely_format(recipe, header->depth, stored ? std::optional(stored->format) : std::nullopt);
    const double images = std::max<double>(stored ? stored->slices() : 1, arrangement.files.size());
    const double chain = processing.mips == Mips::None ? 1 : 4.0 / 3;
    Sizing sizing = processing.sizing;
    sizing.power_of_two = PowerOfTwo::Keep;
    const double source_pixels = images * header->extent.area();
    const double chain_pixels = images * final_extent(header->extent, sizing).area() * chain;

    const bool searches = recipe.format.kind == FormatWish::Kind::Smallest;
    const double per_texel = encode_cost(format, recipe.encoding) * (searches ? 3 : 1) +
                             (processing.prefilter == Prefilter::None ? 0 : prefilter_cost);

    // Readers hold up to one more copy of the file or of the pixels, and so does each step that changes the top level.
    const double source_bytes = source_pixels * bytes_per_pixel(header->depth);
    const double other_files =
        std::ranges::count_if(arrangement.packing, [](const auto& one) { return !one.file.empty(); });
    const double reading = file_size + source_bytes * (1 + other_files) + std::max<double>(file_size, source_bytes);
    const double chain_bytes = chain_pixels * bytes_per_pixel(std::max(header->depth, info(format).depth));
    const double padding = processing.padding ? source_pixels * sizeof(Texel) / 3 : 0;
    const double product = chain_pixels * bits_per_texel(format) / 8 + (searches ? chain_bytes : 0);
    return {1e-9 * (source_pixels * read_and_filter_cost + chain_pixels * per_texel),
            static_cast<std::uint64_t>(std::max({reading, source_bytes + padding, chain_bytes + product}))};
}

} // namespace smelt::texture
