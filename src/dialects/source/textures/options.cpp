#include "dialects/source/textures/options.hpp"

#include "base/ranged_option.hpp"
#include "texture/container/vtf_formats.hpp"

namespace smelt::source {
namespace {

using Words = std::vector<std::string>;

Words format_names() {
    Words names{"", "default", "unchanged"};
    for (const texture::VtfFormat& format : texture::all_vtf_formats()) names.emplace_back(format.name);
    return names;
}

std::vector<Option> hotspot_keys() {
    const auto edge = [](const char* name, const char* help) { return ranged(name, std::int64_t{0}, 0, 65535, help); };
    return {edge("x0", "The left edge, in texels"),
            edge("y0", "The top edge"),
            edge("x1", "The right edge"),
            edge("y1", "The bottom edge"),
            {"randomRotation", false, "Whether the editor may turn it"},
            {"randomReflection", false, "Whether the editor may mirror it"},
            {"isAlternative", false, "Whether it belongs to the alternative set"}};
}

} // namespace

std::vector<Option> vtf_options() {
    return {
        {"version",
         "7.4",
         "The file's version; 7.6 loads only in Strata Source",
         {"7.1", "7.2", "7.3", "7.4", "7.5", "7.6"}},
        {"format", "", "The texels' format; if none is named, DXT1, or DXT5 with alpha", format_names()},
        {"filter",
         "default",
         "The filter for mips and resizing",
         {"default", "box", "bilinear", "cubic_bspline", "catmull_rom", "mitchell", "point_sample", "kaiser", "nice"}},
        {"flags", Words{}, "Flags to set, such as CLAMP_S, CLAMP_T, NORMAL and NO_LOD"},
        {"noMips", false, "Whether to leave out the mips"},
        {"noAnimation", false, "Whether to take only the first frame of an animation"},
        {"noThumbnail", false, "Whether to leave out the thumbnail"},
        {"compressionMethod", "", "How a 7.6 file is compressed", {"", "deflate", "zstd"}},
        ranged("compressionLevel", std::int64_t{-1}, -1, 22, "How hard; 0 for not at all, -1 for the method's default"),
        ranged("bumpScale", 0.0, -1e6, 1e6, "The header's bump scale; 0 leaves it to vtex's settings, or at 1"),
        {"gammaCorrect", false, "Whether to apply gammaCorrectAmount to the colours"},
        ranged("gammaCorrectAmount", 0.0, 0, 10, "The gamma to correct by; 0 for the default"),
        ranged("quality", -1.0, -1, 1, "How hard the block encoder searches, from 0 to 1; -1 for the default"),
        {.name = "hotspot",
         .fallback = std::vector<Settings>{},
         .help = "Rectangles that the level editor fits to faces",
         .keys = hotspot_keys()},
        {"view", "", "", {"", "result", "reference", "source"}},
    };
}

} // namespace smelt::source
