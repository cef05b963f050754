#include "dialects/dagor/textures/pixel_format.hpp"

#include "base/bytes.hpp"
#include "base/text.hpp"
#include "texture/process/routing.hpp"
#include "texture/strips.hpp"

#include <algorithm>

namespace smelt::dagor {
namespace {

using enum texture::Format;

constexpr auto formats = std::to_array<PixelFormat>({
    {"argb", "ARGB", Bgra8},
    {"rgb", "RGB", Bgra8, true},
    {"dxt1", "DXT1", Bc1, true},
    {"dxt1a", "DXT1", Bc1a},
    {"dxt3", "DXT3", Bc2},
    {"dxt5", "DXT5", Bc3},
    {"bc4", "BC4", Bc4},
    {"ati1n", "BC4", Bc4},
    {"bc5", "BC5", Bc5},
    {"ati2n", "BC5", Bc5},
    {"bc6h", "BC6H", Bc6h},
    {"bc7", "BC7", Bc7},
    {"l8", "L8", L8},
    {"r8", "L8", L8},
    {"a8l8", "A8L8", La8},
    {"a8r8", "A8L8", La8},
    {"r8g8", "R8G8", Rg8},
    {"l16", "L16", R16},
    {"rgb565", "RGB565", Bgra8, true, {5, 6, 5, 0}},
    {"r5g6b5", "RGB565", Bgra8, true, {5, 6, 5, 0}},
    {"rgba5551", "RGBA5551", Bgra8, false, {5, 5, 5, 1}},
    {"a1r5g5b5", "RGBA5551", Bgra8, false, {5, 5, 5, 1}},
    {"rgba4444", "RGBA4444", Bgra8, false, {4, 4, 4, 4}},
    {"a4r4g4b4", "RGBA4444", Bgra8, false, {4, 4, 4, 4}},
});

void cut_to_16_bits(ByteView bgra, const std::array<int, 4>& bits, std::span<std::uint8_t> out) {
    for (std::size_t i = 0; i < out.size() / 2; ++i) {
        unsigned texel = 0;
        for (int c = 3; c >= 0; --c) texel = texel << bits[c] | (bgra[4 * i + c] * ((1U << bits[c]) - 1) + 127) / 255;
        out[2 * i] = texel & 0xff;
        out[2 * i + 1] = texel >> 8;
    }
}

} // namespace

const runtime::D3dFormat& PixelFormat::d3d() const {
    return *runtime::find_d3d_format(stored_as);
}

std::span<const PixelFormat> pixel_formats() {
    return formats;
}

const PixelFormat& choose_format(std::string_view fmt, bool uses_alpha) {
    const std::vector<std::string_view> offered = split(fmt, '|');
    return *std::ranges::find(formats, uses_alpha ? offered.back() : offered.front(), &PixelFormat::key);
}

void encode_level(const texture::Image& image, const PixelFormat& format, const texture::EncodeOptions& options,
                  std::span<std::uint8_t> out) {
    if (is_luminance(format.texels)) {
        encode_in_strips(texture::Swizzle{{'r', 'r', 'r', 'a'}}.apply(image).view(), format.texels, options, out);
    } else if (format.bits[0] != 0) {
        Bytes bgra(encoded_size(format.texels, image.width(), image.height()));
        encode_in_strips(image.view(), format.texels, options, bgra);
        cut_to_16_bits(bgra, format.bits, out);
    } else {
        encode_in_strips(image.view(), format.texels, options, out);
    }
}

} // namespace smelt::dagor
