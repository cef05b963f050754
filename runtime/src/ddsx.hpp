#pragma once

// Dagor's .dxp.bin pack and the DDSx textures in it, after ddsxTex.h and texExport.cpp in the engine's source.

#include "dagor_texture.hpp"
#include "dds_header.hpp"

namespace smelt::runtime {

struct DxpHeader {
    static constexpr std::uint32_t magic_number = four_cc("DxP2");

    std::uint32_t magic, version, count, directory_size;
};

/// Follows the header. Offsets within it count from its own start.
struct DxpDirectory {
    struct Table {
        std::uint32_t offset, count;
        std::uint64_t zero;
    };

    /// Of 64-bit offsets of texts, of DdsxHeader and of DxpRecord, all in the order of the names.
    Table names, headers, records;
    std::uint64_t zero;
};

/// In version 2, eight bytes come before each and four after.
struct DxpRecord {
    std::uint32_t zero;
    /// In the file.
    std::uint32_t offset;
    std::uint32_t stored_size;
};

struct DdsxHeader {
    static constexpr std::uint32_t label_number = four_cc("DDSx");
    static constexpr std::uint32_t address_mask = 0xFF, cube = 0x800, volume = 0x1000, box_mips = 0x2000,
                                   kaiser_mips = 0x4000, gamma_is_one = 0x8000, needs_base = 0x20000,
                                   smallest_first = 0x40000, array = 0x200000;
    static constexpr std::uint32_t compression_mask = 0xE0000000, zstd = 0x20000000;

    std::uint32_t label, format, flags;
    std::uint16_t width, height;
    std::uint8_t levels, high_quality_levels;
    std::uint16_t depth, bits_per_pixel;
    /// Low quality in the low four bits, and medium in the high.
    std::uint8_t quality_mips;
    /// The logarithm of a block's size, and the level for the very lowest quality.
    std::uint8_t block_shift_and_last_mip;
    /// The packed size is zero unless the data is compressed.
    std::uint32_t size, packed_size;

    bool has(std::uint32_t flag) const { return (flags & flag) != 0; }

    /// After the one level of a texture whose mips the game makes come its gamma, and Kaiser's alpha and stretch.
    std::uint32_t trailing_floats() const { return has(kaiser_mips) ? 3 : has(box_mips) ? 1 : 0; }
};

static_assert(sizeof(DxpDirectory) == 56 && sizeof(DdsxHeader) == 32);

/// The letters by which a name gives SmeltDagorAddress, from 1, and SmeltDagorAnisotropy.
constexpr char address_letters[] = "wmcbo", anisotropy_letters[] = "maid";

/// What the engine's packer makes of a texture, before compression.
DdsxHeader ddsx_header_of(const DagorTexture& texture);

/// The way back, from a header and the name that it has in the pack: all but what the trailing floats hold.
SmeltStatus read_ddsx_header(const DdsxHeader& header, const char* name, DagorTexture& texture);

/// Calls `copy(offset in a DDS file's texels, offset in the DDSx data, size)` for every image.
template <typename Copy>
void for_each_image(const DagorTexture& texture, const DdsxHeader& header, const Copy& copy) {
    const auto face_size = static_cast<std::size_t>(texture.level_offset(texture.levels));
    if (!header.has(DdsxHeader::smallest_first)) return copy(0, 0, face_size * texture.faces());
    std::size_t next = 0;
    for (std::uint32_t level = texture.levels; level-- > 0;) {
        const auto offset = static_cast<std::size_t>(texture.level_offset(level));
        const auto size = static_cast<std::size_t>(texture.level_size(level));
        for (std::uint32_t face = 0; face < texture.faces(); ++face, next += size)
            copy(face * face_size + offset, next, size);
    }
}

} // namespace smelt::runtime
