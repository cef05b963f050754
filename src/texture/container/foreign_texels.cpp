#include "texture/container/foreign_texels.hpp"

#include "base/parallel.hpp"
#include "texture/codec/encode.hpp"
#include "texture/codec/half.hpp"

#include <cstring>

namespace smelt::texture {
namespace {

using Number = ForeignTexel::Number;

float value_of(const std::uint8_t* texel, ForeignTexel::Field field, Number number) {
    const std::uint64_t greatest = (std::uint64_t{1} << field.bits) - 1;
    std::uint64_t raw = 0;
    std::memcpy(&raw, texel + field.offset / 8, (field.offset % 8 + field.bits + 7) / 8);
    raw = raw >> field.offset % 8 & greatest;

    if (number == Number::Unsigned) return static_cast<float>(raw) / static_cast<float>(greatest);
    if (number == Number::Signed) {
        // The two lowest values both stand for -1.
        const std::uint64_t from_lowest = std::max<std::uint64_t>(raw ^ (greatest / 2 + 1), 1) - 1;
        return static_cast<float>(from_lowest) / static_cast<float>(greatest - 1);
    }
    if (field.bits == 32) return std::bit_cast<float>(static_cast<std::uint32_t>(raw));
    // The shorter floats are halves without the sign and the last bits.
    return from_half(field.bits == 16 ? raw : raw << (15 - field.bits));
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
