#include "compilers/texture_options.hpp"

#include "base/ranged_option.hpp"
#include "base/text.hpp"
#include "texture/container/vtf_flags.hpp"

#include <fmt/core.h>

namespace smelt::compilers {
namespace {

using namespace texture;
using Words = std::vector<std::string>;
using Numbers = std::vector<double>;

// Each list is in the order of its enumeration.
const Words qualities{"fast", "normal", "best"};
const Words families{"uncompressed", "bc", "etc2", "astc", "any"};
const Words error_weights{"uniform", "luminance"};
const Words containers{"dds", "ktx2", "png", "vtf"};
const Words filters{"box", "triangle", "cubic", "lanczos", "kaiser"};
const Words wraps{"wrap", "clamp", "mirror", "border"};
const Words powers_of_two{"keep", "round", "up", "down", "refuse"};
const Words shapes{"keep", "cube", "array"};
const Words prefilters{"none", "ggx", "cosine"};
const Words vtf_versions{"7.1", "7.2", "7.3", "7.4", "7.5", "7.6"};

constexpr std::string_view channel_letters = "rgba01";

Option whole(std::string name, std::int64_t fallback, double minimum, double maximum, std::string help) {
    return ranged(std::move(name), fallback, minimum, maximum, std::move(help));
}

Words format_names() {
    Words names;
    for (const FormatInfo& format : all_formats()) names.emplace_back(format.name);
    names.insert(names.end(), {"auto", "keep"});
    return names;
}

template <typename Enum>
Enum chosen(const Settings& settings, std::string_view key, const Words& words) {
    return static_cast<Enum>(std::ranges::find(words, settings.text(key)) - words.begin());
}

int whole_number(const Settings& settings, std::string_view key) {
    return static_cast<int>(settings.integer(key));
}

[[noreturn]] void refuse(const Settings& settings, std::string_view key, const std::string& hint) {
    throw Error(fmt::format("{} can't be {}", key, to_string(settings.at(key))), hint);
}

[[noreturn]] void refuse_pair(const Settings& settings, std::string_view key, std::string_view other,
                              const std::string& hint = {}) {
    throw Error(fmt::format("{} = {} can't go with {} = {}", key, to_string(settings.at(key)), other,
                            to_string(settings.at(other))),
                hint);
}

template <typename T, std::size_t Count>
std::array<T, Count> fixed_list(const Settings& settings, std::string_view key) {
    const Numbers& numbers = settings.numbers(key);
    if (numbers.size() != Count) refuse(settings, key, fmt::format("it takes {} numbers", Count));
    std::array<T, Count> list{};
    std::ranges::transform(numbers, list.begin(), [](double number) { return static_cast<T>(number); });
    return list;
}

FormatWish format_wish(const Settings& settings) {
    FormatWish wish{.min_psnr = settings.number("min_psnr")};
    if (settings.text("family") != "any") wish.family = chosen<Family>(settings, "family", families);
    const std::string& text = settings.text("format");
    if (text == "auto" || text == "keep") {
        wish.kind = text == "auto" ? FormatWish::Kind::Smallest : FormatWish::Kind::Keep;
        return wish;
    }
    wish.formats.clear();
    for (const auto name : split(text, '|')) {
        const FormatInfo* format = find_format(name);
        if (!format) refuse(settings, "format", fmt::format("\"{}\" can't be part of a list", name));
        wish.formats.push_back(format->format);
    }
    return wish;
}

/// "r" is the source's red, "ao.png" that file's red, and "ao.png:g" its green.
PackedChannel packed_channel(const std::string& text) {
    const auto is_letter = [&](std::size_t at) {
        return channel_letters.find(fold_case(text.substr(at))) != text.npos;
    };
    if (text.size() == 1 && is_letter(0)) return {"", fold_case(text).front()};
    const bool has_letter = text.size() > 2 && text[text.size() - 2] == ':' && is_letter(text.size() - 1);
    return has_letter ? PackedChannel{text.substr(0, text.size() - 2), fold_case(text).back()} : PackedChannel{text};
}

Arrangement arrangement(const Settings& settings) {
    Arrangement result{.shape = chosen<Shape>(settings, "shape", shapes),
                       .files = settings.texts("files"),
                       .layers = whole_number(settings, "layers"),
                       .relief = settings.number("height_to_normal")};
    const Words& channels = settings.texts("channels");
    if (channels.size() > 4) refuse(settings, "channels", "it takes red, green, blue and alpha at most");
    if (!channels.empty()) result.packing = {{"", '0'}, {"", '0'}, {"", '0'}, {"", '1'}};
    std::ranges::transform(channels, result.packing.begin(), packed_channel);

    if (!result.files.empty()) {
        if (!channels.empty()) refuse_pair(settings, "files", "channels");
        if (result.shape == Shape::Keep) refuse_pair(settings, "files", "shape", "say \"cube\" or \"array\"");
        if (result.shape == Shape::Cube && result.files.size() != 6) {
            refuse_pair(settings, "files", "shape", "list six: +X, -X, +Y, -Y, +Z and -Z");
        }
        if (result.files.size() > max_layers) throw Error(fmt::format("an array has at most {} `files`", max_layers));
    }
    if (result.layers > 0 && result.shape != Shape::Array) refuse_pair(settings, "layers", "shape", "say \"array\"");

    const std::string letters = fold_case(settings.text("swizzle"));
    if (letters.size() != 4 || letters.find_first_not_of(channel_letters) != letters.npos) {
        refuse(settings, "swizzle", "it takes four of r, g, b, a, 0 and 1");
    }
    std::ranges::copy(letters, result.swizzle.letters.begin());
    if (settings.flag("discard_alpha")) result.swizzle.letters.back() = '1';
    result.swizzle.flip_green = settings.flag("flip_green");
    return result;
}

Processing processing(const Settings& settings) {
    const Value& mips = settings.at("mips");
    Processing result{
        .sizing = {whole_number(settings, "reduce"), whole_number(settings, "min_size"),
                   whole_number(settings, "max_size"), chosen<PowerOfTwo>(settings, "power_of_two", powers_of_two)},
        .mips = mips == Value(true)    ? Mips::Make
                : mips == Value(false) ? Mips::None
                                       : Mips::Keep,
        .filtering = {.alpha_weighted = settings.flag("alpha_weighted"),
                      .renormalize = settings.flag("renormalize"),
                      .gamma = settings.number("gamma"),
                      .filter = {chosen<FilterShape>(settings, "filter", filters), settings.number("kaiser_alpha"),
                                 settings.number("kaiser_stretch")},
                      .edges = {chosen<Wrap>(settings, "wrap_x", wraps), chosen<Wrap>(settings, "wrap_y", wraps),
                                fixed_list<float, 4>(settings, "border_color")}},
        .prefilter = chosen<Prefilter>(settings, "prefilter", prefilters),
        .premultiply = settings.flag("premultiply")};
    if (settings.flag("pad_color")) result.padding = static_cast<float>(settings.number("pad_threshold"));
    const Numbers& thresholds = settings.numbers("alpha_coverage");
    // Zero switches off what a preset switched on.
    if (thresholds != Numbers{0}) result.coverage.assign(thresholds.begin(), thresholds.end());

    const double gamma = result.filtering.gamma;
    if (gamma != 0 && gamma < 0.1) refuse(settings, "gamma", "it takes 0, or a number from 0.1");
    if (result.filtering.renormalize && gamma == 1) result.filtering.gamma = 0;
    if (result.sizing.min_size > result.sizing.max_size) refuse_pair(settings, "min_size", "max_size");
    if (result.premultiply && !result.filtering.alpha_weighted) {
        refuse_pair(settings, "premultiply", "alpha_weighted", "alpha is either opacity or data");
    }
    if (result.prefilter == Prefilter::Ggx && (result.mips == Mips::None || settings.text("container") == "png")) {
        refuse_pair(settings, "prefilter", result.mips == Mips::None ? "mips" : "container",
                    "each level stands for one roughness");
    }
    return result;
}

VtfOptions vtf_options(const Settings& settings) {
    if (settings.text("container") != "vtf") return {};
    VtfOptions options{.version = 1 + chosen<int>(settings, "vtf_version", vtf_versions),
                       .thumbnail = settings.flag("vtf_thumbnail"),
                       .sphere_map = settings.flag("vtf_sphere_map")};
    for (const std::string& name : settings.texts("vtf_flags")) {
        const VtfFlag& flag = vtf_flag_named(name);
        if (flag.bit & vtf_flag::automatic) refuse(settings, "vtf_flags", name + " follows from the images");
        if (!flag.exists_in(options.version)) refuse_pair(settings, "vtf_flags", "vtf_version", "it has no " + name);
        options.flags |= flag.bit;
    }
    const int zstd = whole_number(settings, "zstd"), deflate = whole_number(settings, "vtf_deflate");
    if (zstd != 0 && deflate != 0) refuse_pair(settings, "zstd", "vtf_deflate");
    if (zstd != 0 || deflate != 0) {
        if (options.version < vtf_strata)
            refuse_pair(settings, zstd ? "zstd" : "vtf_deflate", "vtf_version", "only 7.6 is compressed");
        options.compression = zstd ? Compression::Zstd : Compression::Zlib;
        options.compression_level = std::max(zstd, deflate);
    }
    return options;
}

} // namespace

std::vector<Option> texture_options() {
    return {
        {.name = "format",
         .fallback = "bc7",
         .help =
             "The GPU format. A list such as \"bc1|bc3\" picks the first that holds the channels in use; \"auto\" the "
             "smallest that reaches min_psnr; \"keep\" a DDS, KTX2 or VTF source's own",
         .choices = format_names(),
         .alternatives = true},
        {"family", "any", "The compressed formats that the platform has, for \"auto\" and \"keep\"", families},
        ranged("min_psnr", 40.0, 0, 200, "The least PSNR, in dB, that format = \"auto\" accepts"),
        {"quality", "normal", "How hard the encoder searches", qualities},
        {"error_weights", "uniform", "How errors in red, green and blue count against each other", error_weights},
        ranged("rdo", 0.0, 0, 20, "The dB of PSNR that BC1 and BC7 may lose for blocks that zstd packs smaller"),
        {"container", "dds", "The kind of file to write", containers},
        {"legacy_header", false, "Whether a DDS gets the header from before Direct3D 10, where its format has one"},
        whole("zstd", 0, 0, 22, "The level of a KTX2 or VTF 7.6 file's zstd compression; 0 for none"),
        {"vtf_version", "7.4", "A VTF file's version; 7.6 loads only in Strata Source", vtf_versions},
        {"vtf_thumbnail", true, "Whether a VTF file gets a thumbnail"},
        {"vtf_flags", Words{}, "Further flags for a VTF file, such as NO_LOD"},
        {"vtf_sphere_map", false, "Whether a VTF cube map before 7.5 gets the seventh face that Valve's games expect"},
        whole("vtf_deflate", 0, 0, 9, "The level of a VTF 7.6 file's Deflate compression; 0 for none"),

        {"colorspace",
         "srgb",
         "Whether the image holds sRGB colours or linear values; \"keep\" asks the file",
         {"srgb", "linear", "keep"}},
        ranged("gamma", 0.0, 0, 8,
               "Filters colour raised to this power, in place of colorspace's curve; 0 for that curve"),
        {"mips", true, "Whether to make mips, down to 1x1; \"keep\" takes a DDS, KTX2 or VTF source's own", {"keep"}},
        {"filter", "box", "The filter for mips and resizing", filters},
        ranged("kaiser_alpha", 4.0, 0, 100, "Narrows the Kaiser filter's window"),
        ranged("kaiser_stretch", 1.0, 0.25, 4, "Sharpens the Kaiser filter"),
        {"wrap_x", "wrap", "What lies beyond the left and right edges, for filtering and as a sampler hint", wraps},
        {"wrap_y", "wrap", "The same for the top and bottom edges", wraps},
        ranged("border_color", Numbers{0, 0, 0, 0}, 0, 1, "The RGBA beyond an edge that is \"border\""),

        whole("reduce", 0, 0, 14, "How many times to halve the size"),
        whole("min_size", 1, 1, max_side, "An image with a shorter side is scaled up to this, and reduce stops here"),
        whole("max_size", max_side, 1, max_side,
              "An image with a longer side is scaled down to this, keeping its shape"),
        {"power_of_two", "keep", "What to do with a side that is no power of two", powers_of_two},

        {"alpha_weighted", true, "Whether alpha is opacity, which weights colour in filtering, rather than data"},
        {"discard_alpha", false, "Whether to make every texel opaque"},
        {"premultiply", false, "Whether to multiply colour by alpha, in linear light"},
        {"pad_color", false, "Whether transparent texels take the colour of the nearest visible ones"},
        ranged("pad_threshold", 0.0, 0, 1, "The highest alpha that pad_color counts as transparent"),
        ranged("alpha_coverage", Numbers{}, 0, 0.999,
               "The alpha test's threshold, at which every mip is to cover as much as the top; or one for each mip"),

        {"channels", Words{},
         "Packs red, green, blue and alpha, each from \"FILE\", \"FILE:g\", the source's r, g, b or a, 0 or 1"},
        {"swizzle", "rgba", "Where red, green, blue and alpha come from: four of r, g, b, a, 0 and 1"},
        {"flip_green", false, "Whether to invert green, between OpenGL's and Direct3D's normal maps"},
        ranged("height_to_normal", 0.0, -10000, 10000,
               "Makes normals from heights, where white is this many texels above black"),
        {"renormalize", false, "Whether filtered texels are brought back to unit vectors, as normal maps need"},
        {"check_normals", false, "Whether to warn if the image doesn't hold unit vectors"},

        {"shape", "keep", "Makes a cube map from a cross, a strip or a panorama, or an array from a vertical strip",
         shapes},
        {"files", Words{}, "The cube's faces or the array's layers, if they are files of their own"},
        whole("layers", 0, 0, max_layers, "How many layers an array's strip holds; 0 for square ones"),
        {"prefilter", "none", "Convolves a cube map for specular (\"ggx\") or diffuse (\"cosine\") lighting",
         prefilters},

        {"sampling", "linear", "Sampler hint: whether to blend texels", {"linear", "nearest"}},
        whole("anisotropy", 0, 0, 16, "Sampler hint: the anisotropy; 0 leaves it to the game"),
        ranged("top_mips", Numbers{0, 1, 2}, 0, 14, "Hint: the first level to load at high, medium and low quality"),
    };
}

Recipe texture_recipe(const Settings& settings) {
    const std::string& colorspace = settings.text("colorspace");
    return {.colorspace = colorspace == "keep"
                              ? std::nullopt
                              : std::optional(colorspace == "srgb" ? Colorspace::Srgb : Colorspace::Linear),
            .arrangement = arrangement(settings),
            .processing = processing(settings),
            .format = format_wish(settings),
            .encoding = {.quality = chosen<Quality>(settings, "quality", qualities),
                         .weights = chosen<Weights>(settings, "error_weights", error_weights),
                         .rdo = settings.number("rdo")},
            .container = {chosen<Container>(settings, "container", containers), settings.flag("legacy_header"),
                          whole_number(settings, "zstd"), vtf_options(settings)},
            .nearest = settings.text("sampling") == "nearest",
            .anisotropy = whole_number(settings, "anisotropy"),
            .top_mips = fixed_list<int, 3>(settings, "top_mips"),
            .check_normals = settings.flag("check_normals")};
}

const std::string& name_of(Wrap wrap) {
    return wraps.at(static_cast<std::size_t>(wrap));
}

} // namespace smelt::compilers
