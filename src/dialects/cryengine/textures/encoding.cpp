#include "dialects/cryengine/textures/encoding.hpp"

#include "texture/container/container.hpp"
#include "texture/difference.hpp"
#include "texture/filter/mips.hpp"
#include "texture/strips.hpp"

namespace smelt::cryengine {
namespace {

using namespace texture;

/// Rec. 709's shares of luminance.
constexpr std::array<float, 3> luminance{0.2126f, 0.7152f, 0.0722f};

Filtering values_in(Colorspace colorspace) {
    return {.colorspace = colorspace, .alpha_weighted = false};
}

Image converted(PixelView pixels, Colorspace from, Colorspace to, Depth depth) {
    return from == to ? convert_depth(pixels, depth) : transform(pixels, values_in(from), values_in(to), depth);
}

Layout layout_of(std::span<const Levels> faces, Format format, Colorspace colorspace) {
    return {.format = format,
            .colorspace = info(format).has_srgb ? colorspace : Colorspace::Linear,
            .extent = faces[0][0]->extent(),
            .levels = static_cast<int>(faces[0].size()),
            .cube = faces.size() > 1};
}

Bytes encode_image(PixelView pixels, Colorspace input, const Layout& layout, Weights weights) {
    Bytes texels(encoded_size(layout.format, pixels.width, pixels.height));
    const EncodeOptions options{.weights = weights, .srgb = layout.colorspace == Colorspace::Srgb};
    if (input == layout.colorspace) {
        encode_in_strips(pixels, layout.format, options, texels);
    } else {
        const Image image = converted(pixels, input, layout.colorspace, info(layout.format).depth);
        encode(image.view(), layout.format, options, texels);
    }
    return texels;
}

/// Adds the levels that `encoded` lacks, until each face has `count`.
void encode_levels(Encoded& encoded, std::span<const Levels> faces, int count, Colorspace input, Weights weights) {
    encoded.images.resize(faces.size());
    for (std::size_t face = 0; face < faces.size(); ++face) {
        std::vector<Bytes>& images = encoded.images[face];
        while (std::ssize(images) < count) {
            images.push_back(encode_image(faces[face][images.size()]->view(), input, encoded.layout, weights));
        }
    }
}

/// Measured in sRGB, whose steps are about equal to the eye.
double top_level_error(const Encoded& encoded, std::span<const Levels> faces, Colorspace input) {
    const Layout& layout = encoded.layout;
    Difference difference;
    for (std::size_t face = 0; face < faces.size(); ++face) {
        decode_in_strips(encoded.images[face][0], layout.format, layout.extent, [&](int top, PixelView strip) {
            const PixelView wanted = rows_of(faces[face][0]->view(), top, strip.height);
            difference.add(converted(wanted, input, Colorspace::Srgb, Depth::U16).view(),
                           converted(strip, layout.colorspace, Colorspace::Srgb, Depth::U16).view());
        });
    }
    return difference.squares[0] + difference.squares[1] + difference.squares[2];
}

void add_averages(Encoded& encoded, std::span<const Levels> faces, Colorspace input) {
    Texel sum{};
    for (const Levels& levels : faces) sum += mean_texel(levels[0]->view(), values_in(input));
    const Texel mean = sum / static_cast<float>(faces.size());
    Image one({1, 1}, Depth::U8);
    store_row(&mean, values_in(encoded.layout.colorspace), one, 0);
    std::ranges::copy(one.bytes(), encoded.average_color.begin());
    encoded.brightness = mean[0] * luminance[0] + mean[1] * luminance[1] + mean[2] * luminance[2];
}

std::vector<Levels> swizzled(std::span<const Levels> faces, const Swizzle& swizzle) {
    std::vector<Levels> result(faces.begin(), faces.end());
    for (Levels& levels : result) {
        for (SharedImage& image : levels) image = share(swizzle.apply(*image));
    }
    return result;
}

Format lossless_format(Depth depth) {
    return depth == Depth::U8 ? Format::Rgba8 : depth == Depth::U16 ? Format::Rgba16 : Format::Rgba16f;
}

Encoded encode_plainly(std::span<const Levels> faces, Colorspace input, Format format, Colorspace output) {
    Encoded encoded{.layout = layout_of(faces, format, output)};
    encode_levels(encoded, faces, encoded.layout.levels, input, Weights::Uniform);
    return encoded;
}

} // namespace

Encoded encode_color(std::span<const Levels> faces, const Recipe& recipe, const Plan& plan) {
    if (plan.format->alpha == AlphaUse::Alone) return encode_alpha(faces, *plan.format);
    const auto top_in = [&](Colorspace output) {
        Encoded trial{plan.format, layout_of(faces, plan.format->texels, output)};
        encode_levels(trial, faces, 1, recipe.input, recipe.weights);
        return trial;
    };
    Encoded encoded = top_in(recipe.output.value_or(Colorspace::Srgb));
    if (!recipe.output) {
        Encoded linear = top_in(Colorspace::Linear);
        if (top_level_error(linear, faces, recipe.input) < top_level_error(encoded, faces, recipe.input)) {
            encoded = std::move(linear);
        }
    }
    encode_levels(encoded, faces, plan.levels, recipe.input, recipe.weights);
    add_averages(encoded, faces, recipe.input);
    return encoded;
}

Encoded encode_alpha(std::span<const Levels> faces, const PixelFormat& format) {
    const bool stores_alpha = format.alpha != AlphaUse::Dropped && format.alpha != AlphaUse::Attached;
    const std::vector<Levels> greys = swizzled(faces, {{'a', 'a', 'a', stores_alpha ? 'a' : '1'}});
    Encoded encoded = encode_plainly(greys, Colorspace::Linear, format.texels, Colorspace::Linear);
    encoded.format = &format;
    add_averages(encoded, greys, Colorspace::Linear);
    return encoded;
}

Encoded without_compression(std::span<const Levels> faces, Colorspace input, const Encoded& encoded) {
    if (!encoded.format->has_blocks()) return encoded;
    const Layout& layout = encoded.layout;
    return encode_plainly(faces, input, lossless_format(info(layout.format).depth), layout.colorspace);
}

Encoded without_compression(const SharedImage& image, Colorspace colorspace) {
    // Only 8-bit formats can be marked as sRGB.
    const Format format = lossless_format(colorspace == Colorspace::Srgb ? Depth::U8 : image->depth());
    const std::array faces{Levels{image}};
    return encode_plainly(faces, colorspace, format, colorspace);
}

Bytes write_ktx2(const Encoded& encoded) {
    TextureWriter writer(encoded.layout, {Container::Ktx2});
    for (int face = 0; face < encoded.layout.slices(); ++face) {
        for (int level = 0; level < encoded.layout.levels; ++level) {
            std::ranges::copy(encoded.images[face][level], writer.image(level, face).begin());
        }
    }
    return std::move(writer).finish({});
}

} // namespace smelt::cryengine
