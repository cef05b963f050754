#pragma once

#include <cstdint>

namespace smelt::runtime {

constexpr std::uint32_t four_cc(const char* code) {
    return code[0] | code[1] << 8 | code[2] << 16 | code[3] << 24;
}

struct DdsHeader {
    static constexpr std::uint32_t format_alpha = 0x1, format_code = 0x4, format_luminance = 0x20000;
    static constexpr std::uint32_t caps2_cube = 0x200, caps2_volume = 0x200000;

    std::uint32_t magic, size, flags, height, width, pitch, depth, levels;
    std::uint8_t reserved[44];
    std::uint32_t format_size, format_flags, code, bit_count, masks[4];
    std::uint32_t caps, caps2, unused[3];

    bool has_code() const { return (format_flags & format_code) != 0; }
    bool is_luminance() const { return !has_code() && (format_flags & format_luminance) != 0; }
    bool has_dx10() const { return has_code() && code == four_cc("DX10"); }
};

struct Dx10Header {
    static constexpr std::uint32_t flat = 3, volume = 4, flag_cube = 0x4;

    std::uint32_t format, dimension, flags, layers, alpha_mode;
};

/// Starts the record of SmeltTextureProperties, with its version.
constexpr char properties_tag[] = "SMLT\1";
constexpr std::uint32_t properties_size = 32;

} // namespace smelt::runtime
