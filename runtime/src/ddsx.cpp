#include "ddsx.hpp"

#include <algorithm>
#include <cstring>

namespace smelt::runtime {
namespace {

constexpr SmeltStatus damaged = corrupt("the texture's header is damaged");

/// Reads the sampler's settings after a name's '?', whose parts come in a fixed order.
class NameReader {
public:
    explicit NameReader(const char* name) : next_(std::strchr(name, '?')) { next_ = next_ ? next_ + 1 : ""; }

    void read(DagorTexture& texture) {
        // Filters, the border's colour and the mips' bias.
        if (take('f')) skip(1);
        if (take('m')) skip(1);
        if (take('b')) skip(8);
        if (take('l')) take('-'), number();

        if (take('a')) {
            const unsigned u = letter(address_letters, 0), v = letter(address_letters, u),
                           w = letter(address_letters, v);
            texture.record.address = pack_address(u + 1, v + 1, w + 1);
        }
        if (take('q')) {
            number();
            if (take('-')) texture.medium_mip = number();
            if (take('-')) texture.low_mip = number();
        }
        if (take('n')) {
            texture.record.anisotropy_function = letter(anisotropy_letters, SMELT_DAGOR_MUL);
            texture.record.anisotropy_factor = number();
        }
    }

private:
    bool take(char wanted) {
        if (*next_ != wanted) return false;
        ++next_;
        return true;
    }

    void skip(int count) {
        while (count-- > 0 && *next_ != 0) ++next_;
    }

    std::uint8_t letter(const char* letters, unsigned otherwise) {
        const char* found = *next_ != 0 ? std::strchr(letters, *next_) : nullptr;
        if (found) ++next_;
        return static_cast<std::uint8_t>(found ? static_cast<unsigned>(found - letters) : otherwise);
    }

    std::uint8_t number() {
        int value = 0;
        for (; *next_ >= '0' && *next_ <= '9'; ++next_) value = std::min(value * 10 + *next_ - '0', 255);
        return static_cast<std::uint8_t>(value);
    }

    const char* next_;
};

} // namespace

DdsxHeader ddsx_header_of(const DagorTexture& texture) {
    const SmeltDagorRecord& record = texture.record;
    DdsxHeader header{DdsxHeader::label_number, texture.format->number,
                      texture.is_cube ? DdsxHeader::cube : record.address & DdsxHeader::address_mask,
                      static_cast<std::uint16_t>(texture.width), static_cast<std::uint16_t>(texture.height)};
    if (record.gamma == gamma_one) header.flags |= DdsxHeader::gamma_is_one;
    if (texture.levels > 1) header.flags |= DdsxHeader::smallest_first;
    if (record.mip_filter == SMELT_DAGOR_BOX) header.flags |= DdsxHeader::box_mips;
    if (record.mip_filter == SMELT_DAGOR_KAISER) header.flags |= DdsxHeader::kaiser_mips;
    header.levels = header.trailing_floats() > 0 ? record.mip_levels : static_cast<std::uint8_t>(texture.levels);
    header.size = static_cast<std::uint32_t>(texture.texels_size() + header.trailing_floats() * sizeof(float));

    const SmeltTextureFormat texels = texture.format->texels();
    const bool has_blocks = texels.block_width > 1;
    header.bits_per_pixel = static_cast<std::uint16_t>(has_blocks ? 0 : texels.block_bytes * 8);
    const unsigned block_shift = !has_blocks ? 0 : texels.block_bytes == 8 ? 3 : 4;

    // No quality starts with less than a whole block.
    unsigned last = std::clamp<unsigned>(header.levels, 1, SMELT_MOST_LEVELS) - 1;
    while (last > 0 && has_blocks && std::min(texture.width, texture.height) >> last < texels.block_width) --last;
    const unsigned medium = std::min<unsigned>(texture.medium_mip, last);
    header.quality_mips = static_cast<std::uint8_t>(medium << 4 | std::clamp<unsigned>(texture.low_mip, medium, last));
    header.block_shift_and_last_mip = static_cast<std::uint8_t>(last << 4 | block_shift);
    return header;
}

SmeltStatus read_ddsx_header(const DdsxHeader& header, const char* name, DagorTexture& texture) {
    if (header.label != DdsxHeader::label_number) return damaged;
    if (header.has(DdsxHeader::volume | DdsxHeader::array | DdsxHeader::needs_base))
        return {SMELT_UNSUPPORTED, "the texture is a volume, an array or a difference from another"};
    texture = {find_d3d_format(header.format), header.width, header.height, header.levels,
               header.has(DdsxHeader::cube)};
    if (!texture.format) return {SMELT_UNSUPPORTED, "the texture's format isn't one that Smelt writes"};
    const std::uint32_t longest = std::max(texture.width, texture.height);
    if (std::min(texture.width, texture.height) == 0 || header.levels == 0 || header.levels > SMELT_MOST_LEVELS ||
        longest >> (header.levels - 1) == 0 || (texture.is_cube && texture.width != texture.height)) {
        return damaged;
    }

    SmeltDagorRecord& record = texture.record;
    if (header.has(DdsxHeader::gamma_is_one)) record.gamma = gamma_one;
    if (header.trailing_floats() > 0) {
        record.mip_filter = header.has(DdsxHeader::kaiser_mips) ? SMELT_DAGOR_KAISER : SMELT_DAGOR_BOX;
        record.mip_levels = header.levels;
        texture.levels = 1;
    }
    if (texture.texels_size() + header.trailing_floats() * sizeof(float) != header.size) return damaged;

    // The name says more, but the header counts where they differ.
    NameReader(name).read(texture);
    const std::uint32_t u = header.flags & 0xF, v = header.flags >> 4 & 0xF;
    if (std::max(u, v) > SMELT_DAGOR_MIRROR_ONCE) return damaged;
    record.address = pack_address(u != 0 ? u : texture.address(0), v != 0 ? v : texture.address(1), texture.address(2));
    if (ddsx_header_of(texture).quality_mips != header.quality_mips) {
        texture.medium_mip = header.quality_mips >> 4;
        texture.low_mip = header.quality_mips & 0xF;
    }
    return ok;
}

} // namespace smelt::runtime
