#include "texture/container/vtf_flags.hpp"

#include "base/text.hpp"

#include <array>

namespace smelt::texture {
namespace {

using namespace vtf_flag;

constexpr auto known_flags = std::to_array<VtfFlag>({
    {"POINT_SAMPLE", point_sample},
    {"TRILINEAR", trilinear},
    {"CLAMP_S", clamp_s},
    {"CLAMP_T", clamp_t},
    {"ANISOTROPIC", anisotropic},
    {"HINT_DXT5", hint_dxt5},
    {"NORMAL", normal},
    {"NO_MIP", no_mip},
    {"NO_LOD", no_lod},
    {"LOAD_ALL_MIPS", all_mips},
    {"PROCEDURAL", procedural},
    {"ONE_BIT_ALPHA", one_bit_alpha},
    {"MULTI_BIT_ALPHA", multi_bit_alpha},
    {"ENVMAP", cube},
    {"RENDERTARGET", render_target},
    {"DEPTH_RENDERTARGET", 1U << 16},
    {"NO_DEBUG_OVERRIDE", no_debug_override},
    {"SINGLE_COPY", single_copy},
    {"NO_DEPTH_BUFFER", 1U << 23},
    {"CLAMP_U", clamp_u},
    {"VERTEX_TEXTURE", 1U << 26},
    {"SSBUMP", ssbump},
    {"BORDER", border},

    {"SRGB_V4", srgb(4), 4, 4},
    {"TF2_STAGING_MEMORY", 1U << 19, 4, 4},
    {"TF2_IMMEDIATE_CLEANUP", 1U << 20, 4, 4},
    {"TF2_IGNORE_PICMIP", 1U << 21, 4, 4},
    {"TF2_STREAMABLE_COARSE", 1U << 30, 4, 4},
    {"TF2_STREAMABLE_FINE", 1U << 31, 4, 4},

    {"PWL_CORRECTED", 1U << 6, 5},
    {"SRGB_V5", srgb(5), 5},
    {"DEFAULT_POOL", 1U << 20, 5},
    {"LOAD_MOST_MIPS", 1U << 28, 5},
    {"CSGO_COMBINED", 1U << 21, 5},
    {"CSGO_ASYNC_DOWNLOAD", 1U << 22, 5},
    {"CSGO_SKIP_INITIAL_DOWNLOAD", 1U << 24, 5},
    {"CSGO_YCOCG", 1U << 30, 5},
    {"CSGO_ASYNC_SKIP_INITIAL_LOW_RES", 1U << 31, 5},
});

} // namespace

std::span<const VtfFlag> all_vtf_flags() {
    return known_flags;
}

const VtfFlag& vtf_flag_named(std::string_view name) {
    std::vector<std::string> names;
    for (const VtfFlag& flag : known_flags) {
        if (fold_case(flag.name) == fold_case(name)) return flag;
        names.emplace_back(flag.name);
    }
    throw unknown_name("VTF flag", name, names);
}

std::uint32_t carry_vtf_flags(std::uint32_t flags, int from, int to) {
    std::uint32_t carried = flags;
    for (const VtfFlag& flag : known_flags) {
        if (flag.exists_in(from) != flag.exists_in(to)) carried &= ~flag.bit;
    }
    return flags & srgb(from) ? carried | srgb(to) : carried;
}

} // namespace smelt::texture
