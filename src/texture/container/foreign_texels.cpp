#include "texture/container/foreign_texels.hpp"

#include "base/parallel.hpp"
#include "texture/codec/encode.hpp"
#include "texture/codec/half.hpp"

#include <cmath>
#include <cstring>

namespace smelt::texture {
namespace {

using Number = ForeignTexel::Number;

float value_of(const std::uint8_t* texel, ForeignTexel::Field field, Number number) {
    const std::uint64_t greatest = (std::uint64_t{1} << field.bits) - 1;
    std::uint64_t raw = 0;
    std::memcpy(&raw, texel + field.offset / 8, (field.offset % 8 + field.bits + 7) / 8);
    raw = raw >> field.offset % 8 & greatest;

    if (number == Number::Repeated && (field.bits == 5 || field.bits == 6)) {
        return to_unit(static_cast<std::uint8_t>(raw << (8 - field.bits) | raw >> (2 * field.bits - 8)));
    }
    if (number == Number::Unsigned || number == Number::Repeated)
        return static_cast<float>(raw) / static_cast<float>(greatest);
    if (number == Number::Signed) {
        // The two lowest values both stand for -1.
        const std::uint64_t from_lowest = std::max<std::uint64_t>(raw ^ (greatest / 2 + 1), 1) - 1;
        return static_cast<float>(from_lowest) / static_cast<float>(greatest - 1);
    }
    if (field.bits == 32) return std::bit_cast<float>(static_cast<std::uint32_t>(raw));
    // The shorter floats are halves without the sign and the last bits.
    return from_half(field.bits == 16 ? raw : raw << (15 - field.bits));
}

void set_value(std::uint8_t* texel, ForeignTexel::Field field, Number number, float value) {
    const std::uint64_t greatest = (std::uint64_t{1} << field.bits) - 1;
    const std::uint64_t raw = number == Number::Float
                                  ? std::bit_cast<std::uint32_t>(value)
                                  : static_cast<std::uint64_t>(std::lround(value * static_cast<float>(greatest)));
    const std::size_t size = (field.offset % 8 + field.bits + 7) / 8;
    std::uint64_t bits = 0;
    std::memcpy(&bits, texel + field.offset / 8, size);
    bits = (bits & ~(greatest << field.offset % 8)) | raw << field.offset % 8;
    std::memcpy(texel + field.offset / 8, &bits, size);
}

void convert_rows(const std::uint8_t* in, const ForeignTexel& texel, Extent extent, Format format,
                  std::span<std::uint8_t> out) {
    Image pixels(extent, info(format).depth);
    with_channel_type(pixels.depth(), [&]<typename Channel>(Channel) {
        Channel* next = pixels.row<Channel>(0);
        for (std::size_t i = 0; i < extent.area(); ++i, in += texel.bytes) {
            for (int c = 0; c < 4; ++c) {
                const float absent = c == 3 ? 1 : 0;
                *next++ =
                    from_unit<Channel>(texel.fields[c].bits ? value_of(in, texel.fields[c], texel.number) : absent);
            }
        }
    });
    encode(pixels.view(), format, {}, out);
}

} // namespace

Format ForeignTexel::nearest_format() const {
    const int shape = fields[2].bits || fields[3].bits ? 2 : fields[1].bits ? 1 : 0;
    if (number == Number::Float) return std::array{Format::R16f, Format::Rg16f, Format::Rgba16f}[shape];
    if (std::ranges::max(fields, {}, &Field::bits).bits > 8) {
        return std::array{Format::R16, Format::Rg16, Format::Rgba16}[shape];
    }
    return std::array{Format::R8, Format::Rg8, Format::Rgba8}[shape];
}

void StoredLayout::set_foreign(const ForeignTexel& texel) {
    foreign = texel;
    layout.format = texel.nearest_format();
    if (texel.fields[3].bits == 0) layout.alpha = AlphaMode::Opaque;
}

std::size_t StoredLayout::stored_size(int level) const {
    return foreign ? mip_extent(layout.extent, level).area() * foreign->bytes : layout.level_size(level);
}

void convert_images(TextureFile& texture, const ForeignTexel& texel) {
    const Format format = texture.layout.format;
    rewrite_images(texture, [&](ByteView in, Extent extent, std::span<std::uint8_t> out) {
        const std::size_t in_pitch = in.size() / extent.height, out_pitch = out.size() / extent.height;
        parallel_for(extent.height, rows_per_task(extent.width), [&](std::size_t begin, std::size_t end) {
            convert_rows(&in[begin * in_pitch], texel, {extent.width, static_cast<int>(end - begin)}, format,
                         out.subspan(begin * out_pitch, (end - begin) * out_pitch));
        });
    });
}

Bytes to_foreign(PixelView pixels, const ForeignTexel& texel) {
    Bytes texels(extent_of(pixels).area() * texel.bytes, 0xFF);
    for_each_band(extent_of(pixels), [&](int begin, int end) {
        with_channel_type(pixels.depth, [&]<typename Channel>(Channel) {
            std::uint8_t* out = &texels[static_cast<std::size_t>(begin) * pixels.width * texel.bytes];
            for (const Channel* in = pixels.row<Channel>(begin); in != pixels.row<Channel>(end); in += 4) {
                for (int c = 0; c < 4; ++c) {
                    if (texel.fields[c].bits) set_value(out, texel.fields[c], texel.number, to_unit(in[c]));
                }
                out += texel.bytes;
            }
        });
    });
    return texels;
}

void rewrite_images(TextureFile& texture,
                    const std::function<void(ByteView, Extent, std::span<std::uint8_t>)>& rewrite) {
    const Layout& layout = texture.layout;
    Bytes storage(layout.total_size());
    std::span<std::uint8_t> rest = storage;
    for (int i = 0; ByteView & image : texture.images) {
        const int level = i++ / layout.slices();
        const std::span out = rest.first(layout.level_size(level));
        rewrite(image, mip_extent(layout.extent, level), out);
        image = out;
        rest = rest.subspan(out.size());
    }
    texture.storage = std::move(storage);
}

} // namespace smelt::texture
