#include "dialects/source/textures/recipe.hpp"

#include "base/byte_io.hpp"
#include "texture/container/vtf_flags.hpp"
#include "texture/container/vtf_formats.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::source {
namespace {

using namespace texture;
using engine::Context;

/// vtex keeps what it takes from a channel by painting the rest white.
Swizzle swizzle_for(const VtexSettings& vtex) {
    Swizzle swizzle{.flip_green = vtex.invert_green};
    std::fill(swizzle.letters.begin() + vtex.channels, swizzle.letters.end(), '1');
    if (vtex.strip_alpha) swizzle.letters.back() = '1';
    return swizzle;
}

bool uses_alpha(const Source& source) {
    return std::ranges::any_of(source.slices.images,
                               [](const auto& levels) { return used_channels(levels.front()->view()).alpha; });
}

std::string_view format_name(const Settings& settings, const TextureRequest& request, const Source& source,
                             bool has_alpha) {
    const std::string& wanted = settings.text("format");
    const Depth depth = source.slices.top().depth();
    if (wanted == "unchanged") {
        if (depth != Depth::U8) return depth == Depth::U16 ? "rgba16161616" : "rgba32323232f";
        return has_alpha ? "rgba8888" : "rgb888";
    }
    if (wanted == "default" && request.version >= vtf_strata) return source.linear_light ? "bc6h" : "bc7";
    if (!wanted.empty() && wanted != "default") return wanted;
    if (source.linear_light) return "rgba16161616f";
    const std::string_view by_vtex = wanted.empty() ? request.format_by_vtex(has_alpha) : "";
    return !by_vtex.empty() ? by_vtex : has_alpha ? "dxt5" : "dxt1";
}

const VtfFormat& choose_format(Context& context, const TextureRequest& request, const Source& source, bool has_alpha) {
    std::string_view name = format_name(context.settings(), request, source, has_alpha);
    if (name == "argb8888") {
        context.warn("tools disagree on the order of ARGB8888's channels, so this is written as BGRA8888");
        name = "bgra8888";
    }
    if (name == "dxt1" && request.has(vtf_flag::one_bit_alpha)) name = "dxt1_one_bit_alpha";
    const VtfFormat& format = *find_vtf_format(name);
    if (format.is_strata() && request.version < vtf_strata) {
        context.warn(fmt::format("only Strata Source loads the format {}", format.name));
    }
    return format;
}

Extent choose_extent(Extent image, const VtexSettings& vtex, Format format) {
    // Direct3D 9 takes no top level smaller than a block.
    const auto side = [&](int length, int divisor, int limit) {
        const Sizing sizing{.max_size = limit, .power_of_two = PowerOfTwo::Round};
        const int reduced = std::max(1, length / divisor);
        return std::max(final_extent({reduced, reduced}, sizing).width, info(format).block_width);
    };
    return {side(image.width, vtex.reduce.width, vtex.max_size.width),
            side(image.height, vtex.reduce.height, vtex.max_size.height)};
}

FilterShape choose_filter(const std::string& name, const TextureRequest& request) {
    using enum FilterShape;
    static const std::map<std::string, FilterShape> shapes{
        {"box", Box},        {"bilinear", Triangle},  {"cubic_bspline", BSpline}, {"catmull_rom", CatmullRom},
        {"mitchell", Cubic}, {"point_sample", Point}, {"kaiser", Kaiser},         {"nice", Lanczos}};
    if (const auto found = shapes.find(name); found != shapes.end()) return found->second;
    return request.vtex.no_nice || request.has(vtf_flag::normal) ? Box : Lanczos;
}

Quality choose_quality(double effort) {
    // maretf's own default is just above the first of these.
    constexpr double least_normal = 0.1, least_best = 0.6;
    if (effort < 0) return Quality::Normal;
    return effort < least_normal ? Quality::Fast : effort < least_best ? Quality::Normal : Quality::Best;
}

void choose_compression(const Settings& settings, VtfOptions& options) {
    constexpr int usual_level = 6, highest_deflate_level = 9;
    const std::string& method = settings.text("compressionMethod");
    const auto level = static_cast<int>(settings.integer("compressionLevel"));
    if (level == 0 || (level < 0 && method.empty())) return;
    options.compression = method == "deflate" ? Compression::Zlib : Compression::Zstd;
    options.compression_level = level < 0 ? usual_level : level;
    if (method == "deflate") options.compression_level = std::min(options.compression_level, highest_deflate_level);
}

Bytes hotspot_data(std::span<const Settings> rectangles) {
    if (rectangles.size() > UINT16_MAX) throw Error(fmt::format("`hotspot` takes at most {} rectangles", UINT16_MAX));
    constexpr std::uint8_t version = 1, no_flags = 0;
    Bytes data{version, no_flags};
    append_value(data, static_cast<std::uint16_t>(rectangles.size()));
    for (const Settings& rectangle : rectangles) {
        data.push_back(rectangle.flag("randomRotation") | rectangle.flag("randomReflection") << 1 |
                       rectangle.flag("isAlternative") << 2);
        for (const char* edge : {"x0", "y0", "x1", "y1"}) {
            append_value(data, static_cast<std::uint16_t>(rectangle.integer(edge)));
        }
    }
    return data;
}

VtfOptions file_options(Context& context, const TextureRequest& request, const VtfFormat& format) {
    const Settings& settings = context.settings();
    VtfOptions options{.version = request.version,
                       .format = format.name,
                       .flags = request.vtex.flags & ~(vtf_flag::automatic & ~vtf_flag::no_mip),
                       .marks_srgb = false,
                       .bump_scale = static_cast<float>(request.vtex.bump_scale),
                       .thumbnail = !settings.flag("noThumbnail"),
                       .sphere_map = true};
    if (request.vtex.srgb) options.flags |= vtf_flag::srgb(request.version);
    choose_compression(settings, options);
    if (const auto sheet = context.read(request.stem + ".sht")) {
        options.resources.push_back({VtfResource::Tag::Sheet, {sheet->begin(), sheet->end()}});
    }
    if (const auto& rectangles = settings.tables("hotspot"); !rectangles.empty()) {
        options.resources.push_back({VtfResource::Tag::Hotspots, hotspot_data(rectangles)});
    }
    if (!options.resources.empty() && request.version < vtf_with_resources) {
        context.warn("hotspots and particle sheets are left out before version 7.3");
    }
    return options;
}

} // namespace

Recipe recipe_for(Context& context, const TextureRequest& request, const Source& source) {
    const Settings& settings = context.settings();
    const VtexSettings& vtex = request.vtex;
    const Swizzle swizzle = swizzle_for(vtex);
    const VtfFormat& format =
        choose_format(context, request, source, swizzle.letters.back() == 'a' && uses_alpha(source));
    const bool is_data = vtex.dudv || request.has(vtf_flag::normal | vtf_flag::ssbump);
    const auto wrap = [&](std::uint32_t clamp) { return request.has(clamp) ? Wrap::Clamp : Wrap::Repeat; };

    Recipe recipe{.colorspace = is_data ? Colorspace::Linear : Colorspace::Srgb,
                  .arrangement = {.swizzle = swizzle},
                  .format = {.formats = {format.format}},
                  .encoding = {.quality = choose_quality(settings.number("quality"))},
                  .container = {.container = Container::Vtf, .vtf = file_options(context, request, format)},
                  .check_normals = request.guessed_normal && !request.has(vtf_flag::ssbump)};
    Processing& processing = recipe.processing;
    processing.mips = request.has(vtf_flag::no_mip) ? Mips::None : Mips::Make;
    // Materials use alpha for masks as often as for opacity.
    processing.filtering = {.alpha_weighted = false,
                            .renormalize = request.has(vtf_flag::normal) && !request.has(vtf_flag::ssbump),
                            .filter = {choose_filter(settings.text("filter"), request)},
                            .edges = {wrap(vtf_flag::clamp_s), wrap(vtf_flag::clamp_t)}};
    if (vtex.alpha_test) processing.coverage = {std::min(static_cast<float>(vtex.alpha_threshold), 0.999f)};

    const Extent extent = source.slices.top().extent();
    const bool wants_cube = request.has(vtf_flag::cube) && !source.slices.cube;
    if (wants_cube && extent.width == extent.height) context.warn("ENVMAP needs a cross, a strip or a panorama");
    if (wants_cube && extent.width != extent.height) {
        recipe.arrangement.shape = Shape::Cube;
        processing.sizing = {.min_size = info(format.format).block_width,
                             .max_size = std::min(vtex.max_size.width, vtex.max_size.height),
                             .power_of_two = PowerOfTwo::Round};
    } else {
        processing.sizing.exact = choose_extent(extent, vtex, format.format);
    }
    return recipe;
}

} // namespace smelt::source
