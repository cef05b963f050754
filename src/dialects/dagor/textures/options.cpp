#include "dialects/dagor/textures/options.hpp"

#include "base/error.hpp"
#include "base/ranged_option.hpp"
#include "base/text.hpp"
#include "dialects/dagor/textures/pixel_format.hpp"

#include <fmt/core.h>

namespace smelt::dagor {
namespace {

/// A pack has four bits for a level's number.
constexpr int last_level = 15;

Option words(std::string name, std::string fallback, std::string help, std::vector<std::string> choices) {
    if (fallback.empty()) choices.insert(choices.begin(), "");
    return {std::move(name), std::move(fallback), std::move(help), std::move(choices)};
}

Option integer(std::string name, std::int64_t fallback, std::string help, double minimum, double maximum) {
    return ranged(std::move(name), fallback, minimum, maximum, std::move(help));
}

Option number(std::string name, double fallback, std::string help, double minimum, double maximum) {
    return ranged(std::move(name), fallback, minimum, maximum, std::move(help));
}

} // namespace

std::string coverage_key(int reduced_level) {
    return fmt::format("alphaCoverageThresMip{}", reduced_level);
}

std::string swizzle_letters(const std::string& text) {
    std::string letters = fold_case(text);
    if (letters.size() != 4 || letters.find_first_not_of("argb01") != letters.npos) {
        throw Error(fmt::format("swizzleARGB can't be \"{}\"", text),
                    "it takes four of A, R, G, B, 0 and 1, as in \"RAG0\"");
    }
    return letters;
}

std::vector<Option> texture_options() {
    const std::vector<std::string> modes(address_words.begin(), address_words.end());
    std::vector<std::string> formats{"dxt1|dxt5", "dxt1|bc7"};
    for (const PixelFormat& format : pixel_formats()) formats.emplace_back(format.key);
    std::vector<Option> options{
        {"convert", false, "Decode the source and encode it again. Without it, a DDS file's texels ship as they are"},
        words("fmt", "argb", "The format. DXT1|DXT5 and DXT1|BC7 take the second where alpha is in use", formats),
        words("quality", "", "How hard the encoder tries", {"fastest", "normal", "production", "highest"}),
        words("texType", "tex2d", "A cube's image has its six faces one below another", {"tex2d", "cube"}),
        {"swizzleARGB", std::string("ARGB"), "The sources of alpha, red, green and blue: four of A, R, G, B, 0 and 1"},
        number("gamma", 2.2, "Colour is raised to this power for filtering. Use 1 for normal maps and masks", 0.1, 10),
        words("pow2", "", "How sides become powers of two: by default `round`, or `none` if uncompressed",
              {"none", "round", "prev", "next"}),
        integer("maxTexSz", 0, "The longest side of a converted texture; 0 for no limit", 0, 4 * texture::max_side),

        words("mipmap", "gen", "Whether there are mips", {"gen", "none"}),
        words("mipmapType", "", "The manual's way to say `mipmap` and `useDDSmips`, which it overrides",
              {"mipmapgenerate", "mipmapuseexisting", "mipmapnone"}),
        integer("mipCnt", -1, "How many levels follow the top one; -1 for all", -1, 32),
        {"useDDSmips", true, "Keep the mips of a DDS source"},
        words("mipFilter", "", "How mips are made: by default a box. A stripe has its mips in the image, side by side",
              {"filterbox", "filterkaiser", "filtercubic", "filtertriangle", "filterpoint", "filterstripe"}),
        number("mipFilterAlpha", 4, "A higher value narrows the Kaiser filter's window", 0, 256),
        number("mipFilterStretch", 1, "A higher value sharpens the Kaiser filter", 0, 16),
        {"rtMipGen", false, "Store one level, and let the game make the mips"},
        integer("hqMip", 0, "The top level at high quality. Those above it are left out", 0, last_level),
        integer("mqMip", 1, "The top level at medium quality", 0, last_level),
        integer("lqMip", 2, "The top level at low quality", 0, last_level),

        words("addr", "wrap", "What lies beyond the edges", modes),
        words("addrU", "", "The same, to the left and right", modes),
        words("addrV", "", "The same, above and below", modes),
        words("addrW", "", "The same along the third axis", modes),
        words("aniFunc", "", "How `anisotropy` meets the game's setting: by default `abs` if it is given, else `mul`",
              {anisotropy_words.begin(), anisotropy_words.end()}),
        integer("anisotropy", -1, "The factor for `aniFunc`; -1 counts as 1", -1, 16),

        {"colorPadding", false, "Spread colour into transparent texels"},
        integer("alphaThres", 127, "The alpha below which a texel is transparent", 0, 255),
        {"alphaCoverage", false, "Keep the share of texels that pass an alpha test in the mips"},
    };
    for (int level = 0; level < coverage_levels; ++level) {
        const std::string inherited = level == 0 ? "alphaThres" : coverage_key(level - 1);
        options.push_back(integer(coverage_key(level), -1,
                                  fmt::format("The alpha test of level {}; -1 for `{}`", level + 1, inherited), -1,
                                  255));
    }
    options.push_back(words("view", "", "", {"result", "reference", "source"}));
    return options;
}

} // namespace smelt::dagor
