#include "dialects/cryengine/textures/recipe.hpp"

#include "base/text.hpp"
#include "dialects/cryengine/textures/keys.hpp"

#include <fmt/core.h>

#include <charconv>

namespace smelt::cryengine {
namespace {

using texture::Colorspace;
using texture::FilterShape;

constexpr auto filters = std::to_array<std::pair<std::string_view, FilterShape>>({
    {"sigma-six", FilterShape::Cubic},
    {"gauss", FilterShape::Cubic},
    {"mitchell", FilterShape::Cubic},
    {"average", FilterShape::Box},
    {"box", FilterShape::Box},
    {"triangle", FilterShape::Triangle},
    {"linear", FilterShape::Triangle},
    {"lanczos", FilterShape::Lanczos},
    {"kaiser", FilterShape::Kaiser},
});

Error bad_value(const Properties& settings, std::string_view key, const std::string& hint) {
    return Error(fmt::format("{}={} isn't valid", key, setting(settings, key)), hint);
}

std::string word_setting(const Properties& settings, std::string_view key) {
    return fold_case(trim(setting(settings, key)));
}

int integer_setting(const Properties& settings, std::string_view key) {
    return read_integer(key, setting(settings, key));
}

/// The input's word and the output's.
std::array<std::string, 2> colorspace_words(const Properties& settings) {
    const std::string both = word_setting(settings, "colorspace");
    const std::vector<std::string_view> parts = split(both, ',');
    const std::string_view input = trim(parts.front()), output = trim(parts.back());
    if (parts.size() != 2 || (input != "linear" && input != "srgb") ||
        (output != "linear" && output != "srgb" && output != "auto")) {
        throw bad_value(settings, "colorspace", "write linear or sRGB, a comma, then linear, sRGB or auto");
    }
    return {std::string(input), std::string(output)};
}

std::optional<Colorspace> output_colorspace(const Properties& settings, const Recipe& recipe) {
    const auto [input, output] = colorspace_words(settings);
    const bool holds_normals = recipe.normalize || recipe.relief != 0;
    if (holds_normals && (input == "srgb" || output == "srgb")) {
        throw Error(fmt::format("{} can't go with sRGB, as directions aren't colours",
                                recipe.normalize ? "mipnormalize=1" : "bumptype=1"),
                    "set colorspace=linear,linear");
    }
    if (output == "srgb" && !recipe.format->can_be_srgb()) {
        throw Error(fmt::format("{} has no sRGB variant", recipe.format->name), "end colorspace in linear or auto");
    }
    if (output == "srgb") return Colorspace::Srgb;
    if (output == "linear" || holds_normals || !recipe.format->can_be_srgb()) return Colorspace::Linear;
    return std::nullopt;
}

texture::Swizzle read_swizzle(const Properties& settings) {
    texture::Swizzle swizzle;
    const std::string letters = word_setting(settings, "swizzle");
    if (!letters.empty() && (letters.size() != 4 || letters.find_first_not_of("rgba01") != std::string::npos)) {
        throw bad_value(settings, "swizzle", "write four of r, g, b, a, 0 and 1");
    }
    std::ranges::copy(letters, swizzle.letters.begin());
    if (flag_setting(settings, "discardalpha")) swizzle.letters[3] = '1';
    return swizzle;
}

int read_relief(const Properties& settings) {
    const int type = integer_setting(settings, "bumptype");
    if (type == 0) return 0;
    if (type != 1) throw Error(fmt::format("bumptype={} is not supported", type), "use 0 or 1");
    const int relief = integer_setting(settings, "bumpstrength");
    if (relief == 0) throw bad_value(settings, "bumpstrength", "use a number other than 0");
    return relief;
}

int read_size_limit(const Properties& settings, std::string_view key, int without_limit) {
    const int size = integer_setting(settings, key);
    if (size == 0) return without_limit;
    if (size < 0 || size > texture::max_side || !std::has_single_bit<unsigned>(size)) {
        throw bad_value(settings, key, fmt::format("use 0, or a power of two up to {}", texture::max_side));
    }
    return size;
}

std::optional<texture::Filter> read_filter(const Properties& settings, std::vector<std::string>& warnings) {
    const std::string name = word_setting(settings, "mipgentype");
    if (name == "nearest" || name == "point") return std::nullopt;
    for (const auto& [known, shape] : filters) {
        if (name == known) return texture::Filter{shape};
    }
    warnings.push_back(fmt::format("mipgentype={} is not supported; using mitchell", name));
    return texture::Filter{FilterShape::Cubic};
}

texture::Prefilter read_prefilter(const Properties& settings, std::vector<std::string>& warnings) {
    const std::string name = word_setting(settings, "cm_ftype");
    if (name == "none") return texture::Prefilter::None;
    if (name == "cosine") return texture::Prefilter::Cosine;
    if (name != "ggx") warnings.push_back(fmt::format("cm_ftype={} is not supported; using ggx", name));
    return texture::Prefilter::Ggx;
}

texture::Edges read_edges(const Properties& settings) {
    const std::string word = word_setting(settings, "mipbordercolor");
    if (word.empty()) return {};
    const char* end = word.data() + word.size();
    std::uint32_t color = 0;
    const auto result = std::from_chars(word.data() + (word.starts_with("0x") ? 2 : 0), end, color, 16);
    if (result.ec != std::errc() || result.ptr != end)
        throw bad_value(settings, "mipbordercolor", "write hex AARRGGBB");
    const auto channel = [&](int shift) { return texture::to_unit(static_cast<std::uint8_t>(color >> shift)); };
    return {texture::Wrap::Border, texture::Wrap::Border, {channel(16), channel(8), channel(0), channel(24)}};
}

std::array<float, 6> read_alpha_offsets(const Properties& settings) {
    constexpr int neutral = 50, most = 100;
    std::array<float, 6> offsets{};
    const std::vector<std::string_view> parts = split(setting(settings, "m"), ',');
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const int bias = read_integer("m", parts[i]);
        if (i >= offsets.size() || bias < 0 || bias > most) {
            throw bad_value(settings, "m", "write six numbers from 0 to 100");
        }
        offsets[i] = static_cast<float>(neutral - bias) / most;
    }
    return offsets;
}

texture::Weights read_weights(const Properties& settings) {
    const std::string name = word_setting(settings, "rgbweights");
    if (name == "uniform") return texture::Weights::Uniform;
    if (name == "luminance" || name == "ciexyz") return texture::Weights::Luminance;
    throw bad_value(settings, "rgbweights", "choose from uniform, luminance, ciexyz");
}

} // namespace

Colorspace input_colorspace(const Properties& settings, texture::Depth depth) {
    const bool is_srgb = colorspace_words(settings).front() == "srgb" && depth != texture::Depth::F32;
    return is_srgb ? Colorspace::Srgb : Colorspace::Linear;
}

Recipe read_recipe(const Properties& settings, texture::Depth depth) {
    if (flag_setting(settings, "colorchart")) {
        throw Error("colour charts are not supported", "choose another preset to compile it as a plain image");
    }
    Recipe recipe;
    recipe.input = input_colorspace(settings, depth);
    recipe.swizzle = read_swizzle(settings);
    recipe.cube = flag_setting(settings, "cm");
    recipe.power_of_two = flag_setting(settings, "powof2");
    recipe.relief = read_relief(settings);

    recipe.reduce = integer_setting(settings, "reduce");
    recipe.min_size = read_size_limit(settings, "mintexturesize", 1);
    recipe.max_size = read_size_limit(settings, "maxtexturesize", texture::max_side);

    recipe.mips = flag_setting(settings, "mipmaps");
    recipe.filter = read_filter(settings, recipe.warnings);
    recipe.edges = recipe.cube ? texture::Edges{texture::Wrap::Clamp, texture::Wrap::Clamp} : read_edges(settings);
    if (recipe.cube) recipe.prefilter = read_prefilter(settings, recipe.warnings);
    recipe.normalize = flag_setting(settings, "mipnormalize");
    recipe.gloss_from_normals = flag_setting(settings, "glossfromnormals");
    recipe.keep_coverage = flag_setting(settings, "mc");
    if (recipe.keep_coverage) recipe.alpha_offsets = read_alpha_offsets(settings);

    recipe.format = &pixel_format(setting(settings, "pixelformat"));
    recipe.alpha_format = &pixel_format(setting(settings, "pixelformatalpha"));
    recipe.output = output_colorspace(settings, recipe);
    recipe.weights = read_weights(settings);

    recipe.decal = flag_setting(settings, "decal");
    recipe.never_reduced = flag_setting(settings, "ser");
    recipe.split = flag_setting(settings, "streaming");
    return recipe;
}

} // namespace smelt::cryengine
