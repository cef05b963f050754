#include "dialects/cryengine/textures/pixel_format.hpp"

#include "base/text.hpp"

namespace smelt::cryengine {
namespace {

using texture::Format;
using Legacy = texture::DdsPixelFormat;
using enum AlphaUse;

constexpr Legacy coded(std::string_view code) {
    return {.flags = Legacy::has_code, .code = texture::four_cc(code)};
}

constexpr Legacy masked(std::uint32_t flags, std::uint32_t bits, std::array<std::uint32_t, 4> masks) {
    return {.flags = flags, .bit_count = bits, .masks = masks};
}

// Where several are stored alike, the first is the one that a header is taken to name.
constexpr auto formats = std::to_array<PixelFormat>({
    {"BC1", Format::Bc1, Dropped, 71},
    {"BC1a", Format::Bc1a, Stored, 71},
    {"BC2", Format::Bc2, Stored, 74},
    {"BC2t", Format::Bc2, Opacity, 74},
    {"BC3", Format::Bc3, Stored, 77},
    {"BC3t", Format::Bc3, Opacity, 77},
    {"BC4", Format::Bc4, Attached, 80},
    {"BC4s", Format::Bc4s, Attached, 81},
    {"BC5", Format::Bc5, Attached, 83},
    {"BC5s", Format::Bc5s, Attached, 84},
    {"BC6UH", Format::Bc6h, Attached, 95},
    {"BC7", Format::Bc7, Stored, 98},
    {"BC7t", Format::Bc7, Opacity, 98},
    {"R9G9B9E5", Format::Rgb9e5, Dropped, 67},
    {"G8R8", Format::Rg8, Dropped, 49},
    {"G16R16", Format::Rg16, Dropped, 35},
    {"A16B16G16R16F", Format::Rgba16f, Stored, 10},
    {"DXT1", Format::Bc1, Dropped, 71, coded("DXT1")},
    {"DXT1a", Format::Bc1a, Stored, 71, coded("DXT1")},
    {"DXT3", Format::Bc2, Stored, 74, coded("DXT3")},
    {"DXT3t", Format::Bc2, Opacity, 74, coded("DXT3")},
    {"DXT5", Format::Bc3, Stored, 77, coded("DXT5")},
    {"DXT5t", Format::Bc3, Opacity, 77, coded("DXT5")},
    {"3DCp", Format::Bc4, Attached, 80, coded("ATI1")},
    {"3DC", Format::Bc5, Attached, 83, coded("ATI2")},
    {"ETC2", Format::Etc2, Dropped, 0, coded("ET2 ")},
    {"ETC2A", Format::Etc2a, Stored, 0, coded("ET2A")},
    {"EAC_R11", Format::EacR, Attached, 0, coded("EAR ")},
    {"EAC_RG11", Format::EacRg, Attached, 0, coded("EARG")},
    {"A8R8G8B8", Format::Bgra8, Stored, 87,
     masked(Legacy::rgb | Legacy::has_alpha, 32, {0xff0000, 0xff00, 0xff, 0xff000000})},
    {"X8R8G8B8", Format::Bgra8, Dropped, 88, masked(Legacy::rgb, 32, {0xff0000, 0xff00, 0xff, 0})},
    {"R8G8B8", Format::Bgra8, Dropped, 88, masked(Legacy::rgb, 32, {0xff0000, 0xff00, 0xff, 0})},
    {"A8", Format::R8, Alone, 65, masked(Legacy::only_alpha, 8, {0, 0, 0, 0xff})},
    {"L8", Format::L8, Dropped, 61, masked(Legacy::luminance, 8, {0xff})},
    // The engine knows this one only by a count of 8 bits, a spelling that other readers take too.
    {"A8L8", Format::La8, Stored, 0, masked(Legacy::luminance | Legacy::has_alpha, 8, {0xff, 0, 0, 0xff00})},
});

struct Adjustment {
    std::string_view requested;
    bool has_alpha;
    std::string_view written;
};

constexpr auto adjustments = std::to_array<Adjustment>({
    {"X8R8G8B8", true, "A8R8G8B8"},
    {"R8G8B8", true, "A8R8G8B8"},
    {"L8", true, "A8L8"},
    {"DXT1", true, "DXT5"},
    {"BC1", true, "BC3"},
    {"A8R8G8B8", false, "X8R8G8B8"},
    // No GPU samples 24-bit texels.
    {"R8G8B8", false, "X8R8G8B8"},
    {"A8L8", false, "L8"},
    {"DXT1a", false, "DXT1"},
    {"DXT3", false, "DXT1"},
    {"DXT3t", false, "DXT1"},
    {"DXT5", false, "DXT1"},
    {"DXT5t", false, "DXT1"},
    {"BC1a", false, "BC1"},
    {"BC2", false, "BC1"},
    {"BC2t", false, "BC1"},
    {"BC3", false, "BC1"},
    {"BC3t", false, "BC1"},
});

const PixelFormat* first_that(const auto& test) {
    const auto found = std::ranges::find_if(formats, test);
    return found == formats.end() ? nullptr : &*found;
}

} // namespace

const PixelFormat& pixel_format(std::string_view name) {
    const std::string wanted = fold_case(name);
    if (const auto* found = first_that([&](const PixelFormat& each) { return fold_case(each.name) == wanted; })) {
        return *found;
    }
    std::vector<std::string> names;
    names.reserve(formats.size());
    for (const PixelFormat& format : formats) names.emplace_back(format.name);
    throw unknown_name("pixel format", name, names);
}

const PixelFormat* find_pixel_format(std::uint32_t dxgi) {
    return first_that([&](const PixelFormat& each) {
        return each.dxgi != 0 &&
               (dxgi == each.dxgi || (each.has_blocks() && each.can_be_srgb() && dxgi == each.dxgi + 1));
    });
}

const PixelFormat* find_pixel_format(const Legacy& legacy) {
    return first_that([&](const PixelFormat& each) {
        if (each.needs_dx10() || ((legacy.flags ^ each.legacy.flags) & Legacy::has_code)) return false;
        if (legacy.flags & Legacy::has_code) return legacy.code == each.legacy.code;
        // Writers differ in how they flag alpha, in what they leave in unused masks, and in A8L8's count of bits.
        constexpr std::uint32_t alpha_flags = Legacy::has_alpha | Legacy::only_alpha;
        const bool has_alpha = legacy.flags & alpha_flags;
        const bool size_agrees =
            legacy.bit_count == each.legacy.bit_count || legacy.bit_count == 8U * info(each.texels).block_bytes;
        return size_agrees && legacy.masks[0] == each.legacy.masks[0] && has_alpha == (each.legacy.masks[3] != 0);
    });
}

const PixelFormat& adjust_to_alpha(const PixelFormat& requested, bool has_alpha) {
    for (const Adjustment& row : adjustments) {
        if (row.requested == requested.name && row.has_alpha == has_alpha) return pixel_format(row.written);
    }
    return pixel_format(requested.name);
}

} // namespace smelt::cryengine
