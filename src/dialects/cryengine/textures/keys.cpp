#include "dialects/cryengine/textures/keys.hpp"

#include <algorithm>
#include <array>

namespace smelt::cryengine {
namespace {

constexpr auto keys = std::to_array<TextureKey>({
    {"autooptimize", "1", "0 in a preset turns autooptimizefile off"},
    {"autooptimizefile", "1", "Halve an image that has settings of its own and a side of 1024 or more"},
    {"bumpstrength", "5", "For bumptype=1, how many texels white stands above black"},
    {"bumptype", "0", "1 makes a normal map from heights"},
    {"cm", "0", "Make a cube map from a 6:1 strip, a 2:1 panorama, or a 4:3 or 3:4 cross"},
    {"cm_diff", "0", "Also write a diffuse cube map, name_diff.dds"},
    {"cm_diffpreset", "EnvironmentProbeHDR_Irradiance", "The preset of the diffuse cube map"},
    {"cm_ftype", "cosine", "How a cube map is convolved: cosine, ggx or none"},
    {"colorchart", "0", "Extract a colour-grading table (not supported)"},
    {"colorspace", "linear,linear", "Of the input and the output, each linear or sRGB; the output may be auto"},
    {"decal", "0", "Mark the texture as a decal"},
    {"discardalpha", "0", "Make the image opaque"},
    {"filemasks", "", "In a preset, the file names that it is meant for, separated by commas"},
    {"globalreduce", "0", "Added to reduce"},
    {"glossfromnormals", "0", "Lower the smoothness in alpha where a mip averages different normals"},
    {"m", "50,50,50,50,50,50", "With mc, a bias for levels 0, 2, 4, 6, 8 and 10; above 50 lowers alpha"},
    {"maxtexturesize", "0", "Halve until no side is above this power of two; 0 for no limit"},
    {"mc", "0", "Keep the share of alpha above a half the same in every mip"},
    {"mintexturesize", "0", "Double until no side is below this power of two; 0 for no limit"},
    {"mipbordercolor", "", "The colour beyond the edges when filtering, as hex AARRGGBB; without it the image tiles"},
    {"mipgentype", "sigma-six", "The filter: sigma-six, average, nearest, triangle, lanczos, mitchell or kaiser"},
    {"mipmaps", "1", "Make mips"},
    {"mipnormalize", "0", "Bring normals back to unit length in every level"},
    {"pixelformat", "A8R8G8B8", "The output format, which is adjusted to whether the image has alpha"},
    {"pixelformatalpha", "A8", "The format of the attached alpha image"},
    {"powof2", "1", "Refuse an image whose sides aren't powers of two"},
    {"preset", "*", "A section of rc.ini or an alias; * chooses by the file's name and size"},
    {"reduce", "0", "Halvings, from -2 to 5, or a list such as pc:0,es3:1"},
    {"rgbweights", "uniform", "How the encoder weighs errors: uniform, luminance or ciexyz"},
    {"ser", "0", "Tell the engine not to reduce the texture"},
    {"srgb", "", "The older colorspace: 0 is linear,linear and 1 is sRGB,auto"},
    {"streaming", "0", "Put the larger mips in files of their own"},
    {"swizzle", "rgba", "The source of each channel: four of r, g, b, a, 0 and 1"},
});

} // namespace

std::span<const TextureKey> texture_keys() {
    return keys;
}

const TextureKey* find_texture_key(std::string_view name) {
    const auto found = std::ranges::find(keys, name, &TextureKey::name);
    return found == keys.end() ? nullptr : &*found;
}

std::string_view setting(const Properties& settings, std::string_view key) {
    const auto found = settings.find(std::string(key));
    return found == settings.end() ? find_texture_key(key)->fallback : found->second;
}

bool flag_setting(const Properties& settings, std::string_view key) {
    return read_flag(key, setting(settings, key));
}

} // namespace smelt::cryengine
