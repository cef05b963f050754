#include "texture/container/vtf_formats.hpp"

#include <algorithm>

namespace smelt::texture {
namespace {

using Number = ForeignTexel::Number;
using enum Format;

/// Before 7.5 the numbers from here on stood for other things, and ATI's two formats came a little later.
constexpr int first_renumbered = 30, ati2n = 34, ati1n = 35, old_ati_offset = 3;

VtfFormat own(std::string_view name, int id, Format format) {
    return {name, id, format, std::nullopt, format == Bc1a ? 1 : info(format).channels == 4 ? 8 : 0};
}

VtfFormat foreign(std::string_view name, int id, const ForeignTexel& texel) {
    const int alpha_bits = texel.fields[3].bits;
    return {name, id, texel.nearest_format(), texel, alpha_bits > 1 ? 8 : alpha_bits};
}

VtfFormat masked(std::string_view name, int id, int bytes, std::array<std::uint32_t, 4> masks) {
    return foreign(name, id, ForeignTexel::masked(bytes, masks, Number::Repeated));
}

VtfFormat with_blue_screen(VtfFormat format) {
    format.alpha_bits = 1;
    format.blue_screen = true;
    return format;
}

const VtfFormat* first_that(const auto& matches) {
    const auto found = std::ranges::find_if(all_vtf_formats(), matches);
    return found == all_vtf_formats().end() ? nullptr : &*found;
}

} // namespace

std::optional<int> VtfFormat::id_in(int version) const {
    if (version >= vtf_renumbered || id < first_renumbered || is_strata()) return id;
    return id == ati2n || id == ati1n ? std::optional(id + old_ati_offset) : std::nullopt;
}

std::span<const VtfFormat> all_vtf_formats() {
    // Of two that are the same `Format`, the first is written.
    static const std::vector<VtfFormat> formats{
        own("dxt1", 13, Bc1),
        own("dxt1_one_bit_alpha", 20, Bc1a),
        own("dxt3", 14, Bc2),
        own("dxt5", 15, Bc3),
        own("ati1n", ati1n, Bc4),
        own("ati2n", ati2n, Bc5),
        own("bc7", 70, Bc7),
        own("bc6h", 71, Bc6h),
        own("rgba8888", 0, Rgba8),
        masked("abgr8888", 1, 4, {0xFF000000, 0xFF0000, 0xFF00, 0xFF}),
        masked("argb8888", 11, 4, {0xFF00, 0xFF0000, 0xFF000000, 0xFF}),
        own("bgra8888", 12, Bgra8),
        masked("bgrx8888", 16, 4, {0xFF0000, 0xFF00, 0xFF, 0}),
        masked("rgbx8888", 32, 4, {0xFF, 0xFF00, 0xFF0000, 0}),
        masked("rgb888", 2, 3, {0xFF, 0xFF00, 0xFF0000, 0}),
        masked("bgr888", 3, 3, {0xFF0000, 0xFF00, 0xFF, 0}),
        with_blue_screen(masked("rgb888_bluescreen", 9, 3, {0xFF, 0xFF00, 0xFF0000, 0})),
        with_blue_screen(masked("bgr888_bluescreen", 10, 3, {0xFF0000, 0xFF00, 0xFF, 0})),
        masked("rgb565", 4, 2, {0x1F, 0x7E0, 0xF800, 0}),
        masked("bgr565", 17, 2, {0xF800, 0x7E0, 0x1F, 0}),
        masked("bgrx5551", 18, 2, {0x7C00, 0x3E0, 0x1F, 0}),
        masked("bgra5551", 21, 2, {0x7C00, 0x3E0, 0x1F, 0x8000}),
        masked("bgra4444", 19, 2, {0xF00, 0xF0, 0xF, 0xF000}),
        own("i8", 5, L8),
        own("ia88", 6, La8),
        masked("a8", 8, 1, {0, 0, 0, 0xFF}),
        own("r8", 69, R8),
        own("uv88", 22, Rg8),
        own("uvwq8888", 23, Rgba8),
        own("uvlx8888", 26, Rgba8),
        masked("rgba1010102", 36, 4, {0x3FF, 0xFFC00, 0x3FF00000, 0xC0000000}),
        masked("bgra1010102", 37, 4, {0x3FF00000, 0xFFC00, 0x3FF, 0xC0000000}),
        own("rgba16161616", 25, Rgba16),
        own("r16f", 38, R16f),
        own("rg1616f", 30, Rg16f),
        own("rgba16161616f", 24, Rgba16f),
        foreign("r32f", 27, ForeignTexel::channels(1, 32, Number::Float)),
        foreign("rg3232f", 31, ForeignTexel::channels(2, 32, Number::Float)),
        foreign("rgb323232f", 28, ForeignTexel::channels(3, 32, Number::Float)),
        foreign("rgba32323232f", 29, ForeignTexel::channels(4, 32, Number::Float)),
    };
    return formats;
}

const VtfFormat* find_vtf_format(std::string_view name) {
    return first_that([&](const VtfFormat& format) { return format.name == name; });
}

const VtfFormat* find_vtf_format(int id, int version) {
    const VtfFormat* found = first_that([&](const VtfFormat& format) { return format.id_in(version) == id; });
    // Some tools use the later numbers in every version.
    return found || version >= vtf_renumbered ? found : find_vtf_format(id, vtf_renumbered);
}

const VtfFormat* find_vtf_format(Format format) {
    return first_that([&](const VtfFormat& other) { return other.format == format && !other.foreign; });
}

} // namespace smelt::texture
