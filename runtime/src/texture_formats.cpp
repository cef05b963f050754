// The numbers are those of vulkan_core.h, dxgiformat.h and OpenGL's glext.h.

#include "texture_formats.hpp"

#include <cstdint>

namespace smelt::runtime {
namespace {

constexpr std::uint16_t gl_red = 0x1903, gl_rg = 0x8227, gl_rgb = 0x1907, gl_rgba = 0x1908, gl_bgra = 0x80E1;
constexpr std::uint16_t gl_byte = 0x1401, gl_short = 0x1403, gl_half = 0x140B, gl_shared_exponent = 0x8C3E;
constexpr std::uint16_t gl_565 = 0x8363, gl_1555_reversed = 0x8366, gl_4444_reversed = 0x8365;

struct Numbers {
    std::uint32_t vulkan, dxgi, gl;
};

struct Row {
    Numbers linear, srgb;
    std::uint8_t block_bytes;
    std::uint16_t gl_format, gl_type;
};

// DXGI has one BC1, which may have alpha.
constexpr Row rows[]{
    {{133, 71, 0x83F1}, {134, 72, 0x8C4D}, 8},                     // BC1 with alpha
    {{131, 71, 0x83F0}, {132, 72, 0x8C4C}, 8},                     // BC1
    {{135, 74, 0x83F2}, {136, 75, 0x8C4E}, 16},                    // BC2
    {{137, 77, 0x83F3}, {138, 78, 0x8C4F}, 16},                    // BC3
    {{139, 80, 0x8DBB}, {}, 8},                                    // BC4
    {{140, 81, 0x8DBC}, {}, 8},                                    // BC4, signed
    {{141, 83, 0x8DBD}, {}, 16},                                   // BC5
    {{142, 84, 0x8DBE}, {}, 16},                                   // BC5, signed
    {{143, 95, 0x8E8F}, {}, 16},                                   // BC6H
    {{145, 98, 0x8E8C}, {146, 99, 0x8E8D}, 16},                    // BC7
    {{147, 0, 0x9274}, {148, 0, 0x9275}, 8},                       // ETC2
    {{151, 0, 0x9278}, {152, 0, 0x9279}, 16},                      // ETC2 with alpha
    {{153, 0, 0x9270}, {}, 8},                                     // EAC R
    {{155, 0, 0x9272}, {}, 16},                                    // EAC RG
    {{9, 61, 0x8229}, {}, 1, gl_red, gl_byte},                     // R8
    {{16, 49, 0x822B}, {}, 2, gl_rg, gl_byte},                     // RG8
    {{37, 28, 0x8058}, {43, 29, 0x8C43}, 4, gl_rgba, gl_byte},     // RGBA8
    {{44, 87, 0x8058}, {50, 91, 0x8C43}, 4, gl_bgra, gl_byte},     // BGRA8
    {{70, 56, 0x822A}, {}, 2, gl_red, gl_short},                   // R16
    {{77, 35, 0x822C}, {}, 4, gl_rg, gl_short},                    // RG16
    {{91, 11, 0x805B}, {}, 8, gl_rgba, gl_short},                  // RGBA16
    {{76, 54, 0x822D}, {}, 2, gl_red, gl_half},                    // R16F
    {{83, 34, 0x822F}, {}, 4, gl_rg, gl_half},                     // RG16F
    {{97, 10, 0x881A}, {}, 8, gl_rgba, gl_half},                   // RGBA16F
    {{123, 67, 0x8C3D}, {}, 4, gl_rgb, gl_shared_exponent},        // RGB9E5
    {{44, 88, 0x8051}, {50, 93, 0x8C41}, 4, gl_bgra, gl_byte},     // BGRX8
    {{4, 85, 0x8D62}, {}, 2, gl_rgb, gl_565},                      // B5G6R5
    {{8, 86, 0x8057}, {}, 2, gl_bgra, gl_1555_reversed},           // B5G5R5A1
    {{1000340000, 115, 0x8056}, {}, 2, gl_bgra, gl_4444_reversed}, // B4G4R4A4
};

/// Both APIs number ASTC's block sizes in this order. Vulkan puts sRGB after each, and OpenGL in a run of its own.
constexpr std::uint8_t astc_blocks[][2]{{4, 4}, {5, 4},  {5, 5},  {6, 5},  {6, 6},   {8, 5},   {8, 6},
                                        {8, 8}, {10, 5}, {10, 6}, {10, 8}, {10, 10}, {12, 10}, {12, 12}};
constexpr std::uint32_t first_vulkan_astc = 157, first_gl_astc = 0x93B0, first_gl_srgb_astc = 0x93D0;

bool find_row(std::uint32_t Numbers::* api, std::uint32_t number, SmeltTextureFormat& format) {
    for (const Row& row : rows) {
        const bool is_srgb = row.srgb.*api == number;
        if (number == 0 || (!is_srgb && row.linear.*api != number)) continue;
        const Numbers& found = is_srgb ? row.srgb : row.linear;
        const std::uint8_t side = row.gl_type == 0 ? 4 : 1;
        format = {found.vulkan, found.dxgi, found.gl, row.gl_format, row.gl_type, side, side, row.block_bytes, is_srgb};
        return true;
    }
    return false;
}

} // namespace

bool find_vulkan_format(std::uint32_t number, SmeltTextureFormat& format) {
    const std::uint32_t astc = (number - first_vulkan_astc) / 2;
    if (astc >= sizeof astc_blocks / sizeof *astc_blocks) return find_row(&Numbers::vulkan, number, format);
    const bool is_srgb = (number - first_vulkan_astc) % 2 == 1;
    const std::uint32_t gl = (is_srgb ? first_gl_srgb_astc : first_gl_astc) + astc;
    format = {number, 0, gl, 0, 0, astc_blocks[astc][0], astc_blocks[astc][1], 16, is_srgb};
    return true;
}

bool find_dxgi_format(std::uint32_t number, SmeltTextureFormat& format) {
    return find_row(&Numbers::dxgi, number, format);
}

std::uint64_t image_size(const SmeltTextureFormat& format, std::uint32_t width, std::uint32_t height) {
    return std::uint64_t{(width - 1) / format.block_width + 1} * ((height - 1) / format.block_height + 1) *
           format.block_bytes;
}

} // namespace smelt::runtime
