#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace smelt::texture {

namespace vtf_flag {

constexpr std::uint32_t point_sample = 0x1, trilinear = 0x2, clamp_s = 0x4, clamp_t = 0x8, anisotropic = 0x10,
                        hint_dxt5 = 0x20, normal = 0x80, no_mip = 0x100, no_lod = 0x200, all_mips = 0x400,
                        procedural = 0x800, one_bit_alpha = 0x1000, multi_bit_alpha = 0x2000, cube = 0x4000,
                        render_target = 0x8000, no_debug_override = 0x20000, single_copy = 0x40000, clamp_u = 0x2000000,
                        ssbump = 0x8000000, border = 0x20000000;

/// Those that a writer works out from the images.
constexpr std::uint32_t automatic = no_mip | one_bit_alpha | multi_bit_alpha | cube;

/// Zero for a minor version that can't say it.
constexpr std::uint32_t srgb(int version) {
    return version < 4 ? 0 : version == 4 ? 0x40 : 0x80000;
}

} // namespace vtf_flag

struct VtfFlag {
    /// As Mod Companion spells it.
    std::string_view name;
    std::uint32_t bit;
    /// The minor versions in which the bit means this.
    int first_version = 0;
    int last_version = 6;

    bool exists_in(int version) const { return version >= first_version && version <= last_version; }
};

std::span<const VtfFlag> all_vtf_flags();

/// In any letter case. Throws Error, with the nearest spelling, if there is none of that name.
const VtfFlag& vtf_flag_named(std::string_view name);

/// The flags of one minor version as another has them. Those that it lacks are dropped, and unknown bits stay.
std::uint32_t carry_vtf_flags(std::uint32_t flags, int from, int to);

} // namespace smelt::texture
