#pragma once

// A Dagor texture as a DDS file. The compiler and the reader of .dxp.bin packs both write the header through this, so a
// game gets the same file from either.

#include "status.hpp"

#include <smelt_dagor.h>

#include <cstdint>

namespace smelt::runtime {

struct D3dFormat {
    /// As BLK files spell it, where they can.
    const char* name;
    /// A D3DFORMAT.
    std::uint32_t number;
    std::uint8_t dxgi;
    /// Zero if there is no such variant.
    std::uint8_t srgb_dxgi;
    /// The masks of grey and alpha, for a format that only the header from before Direct3D 10 can name.
    std::uint16_t luminance_mask, alpha_mask;

    SmeltTextureFormat texels() const;
};

/// Null for one that Smelt doesn't have.
const D3dFormat* find_d3d_format(std::uint32_t number);
const D3dFormat* find_d3d_format(const char* name);

/// What the record's 16-bit numbers are multiplied by.
constexpr float gamma_scale = 1000, kaiser_alpha_scale = 100, kaiser_stretch_scale = 1000;

/// The nearest that the record can hold.
constexpr std::uint16_t to_fixed(float value, float scale) {
    const float half_up = value * scale + 0.5F;
    return half_up >= UINT16_MAX ? UINT16_MAX : half_up >= 1 ? static_cast<std::uint16_t>(half_up) : 0;
}

constexpr std::uint16_t gamma_one = to_fixed(1, gamma_scale), usual_gamma = to_fixed(2.2F, gamma_scale);

constexpr std::uint16_t pack_address(unsigned u, unsigned v, unsigned w) {
    return static_cast<std::uint16_t>(u | v << 4 | w << 8);
}

/// The defaults are those of a texture with no settings.
struct DagorTexture {
    const D3dFormat* format = nullptr;
    std::uint32_t width = 0, height = 0;
    /// Of those that are stored.
    std::uint32_t levels = 1;
    bool is_cube = false;
    /// The top levels for the lower qualities.
    std::uint8_t medium_mip = 1, low_mip = 2;
    SmeltDagorRecord record{pack_address(SMELT_DAGOR_WRAP, SMELT_DAGOR_WRAP, SMELT_DAGOR_WRAP),
                            SMELT_DAGOR_MUL,
                            1,
                            SMELT_DAGOR_STORED_MIPS,
                            0,
                            usual_gamma};

    /// 0 to 2 stand for u, v and w.
    unsigned address(int axis) const { return record.address >> 4 * axis & 0xF; }
    std::uint32_t faces() const { return is_cube ? 6 : 1; }

    /// Of one face. In the file each face has all its levels in a row.
    std::uint64_t level_size(std::uint32_t level) const;
    std::uint64_t level_offset(std::uint32_t level) const;
    std::uint64_t texels_size() const { return level_offset(levels) * faces(); }

    std::size_t header_size() const;
    void write_header(std::uint8_t* file) const;
};

/// Describes any whole DDS file that a pack can hold.
SmeltStatus read_dagor_texture(const std::uint8_t* file, std::size_t size, DagorTexture& texture,
                               const std::uint8_t*& texels);

/// Whether these first bytes of a file have a SmeltDagorRecord.
bool has_dagor_record(const std::uint8_t* file, std::size_t size);

} // namespace smelt::runtime
