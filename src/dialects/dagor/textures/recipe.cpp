#include "dialects/dagor/textures/recipe.hpp"

#include <algorithm>

namespace smelt::dagor {
namespace {

using namespace texture;

int small_integer(const Settings& settings, std::string_view key) {
    return static_cast<int>(settings.integer(key));
}

int position_in(std::span<const std::string_view> words, std::string_view word) {
    return static_cast<int>(std::ranges::find(words, word) - words.begin());
}

Swizzle read_swizzle(const std::string& text) {
    const std::string letters = swizzle_letters(text);
    return {{letters[1], letters[2], letters[3], letters[0]}};
}

void read_mips(const Settings& settings, Recipe& recipe) {
    const std::string& type = settings.text("mipmapType");
    const bool has_mips = type.empty() ? settings.text("mipmap") == "gen" : type != "mipmapnone";
    const int count = small_integer(settings, "mipCnt");
    recipe.most_levels = !has_mips ? 1 : count < 0 ? SMELT_MOST_LEVELS : count + 1;
    recipe.keeps_source_mips = type.empty() ? settings.flag("useDDSmips") : type != "mipmapgenerate";
    recipe.game_makes_mips = settings.flag("rtMipGen");

    const std::string& filter = settings.text("mipFilter");
    recipe.is_stripe = filter == "filterstripe";
    if (filter == "filterpoint") recipe.filter.shape = FilterShape::Point;
    if (filter == "filtertriangle") recipe.filter.shape = FilterShape::Triangle;
    if (filter == "filtercubic") recipe.filter.shape = FilterShape::Cubic;
    if (filter == "filterkaiser")
        recipe.filter = {FilterShape::Kaiser, settings.number("mipFilterAlpha"), settings.number("mipFilterStretch")};
}

void read_sampler(const Settings& settings, Recipe& recipe) {
    runtime::DagorTexture& sampler = recipe.sampler;
    const auto address = [&](const char* key) -> unsigned {
        const std::string& own = settings.text(key);
        return SMELT_DAGOR_WRAP + position_in(address_words, own.empty() ? settings.text("addr") : own);
    };
    sampler.record.address = runtime::pack_address(address("addrU"), address("addrV"), address("addrW"));
    // The border has no colour that could be filtered in.
    constexpr std::array wraps{Wrap::Repeat, Wrap::Mirror, Wrap::Clamp, Wrap::Clamp, Wrap::Mirror};
    recipe.edges = {wraps.at(sampler.address(0) - SMELT_DAGOR_WRAP), wraps.at(sampler.address(1) - SMELT_DAGOR_WRAP)};

    recipe.dropped_levels = small_integer(settings, "hqMip");
    const int medium = std::max(small_integer(settings, "mqMip"), recipe.dropped_levels);
    sampler.medium_mip = medium - recipe.dropped_levels;
    sampler.low_mip = std::max(small_integer(settings, "lqMip"), medium) - recipe.dropped_levels;

    const int factor = small_integer(settings, "anisotropy");
    const std::string& function = settings.text("aniFunc");
    sampler.record.anisotropy_function = position_in(anisotropy_words, !function.empty() ? function
                                                                       : factor < 0      ? "mul"
                                                                                         : "abs");
    sampler.record.anisotropy_factor = factor < 0 ? 1 : factor;
}

void read_alpha(const Settings& settings, Recipe& recipe) {
    int threshold = small_integer(settings, "alphaThres");
    if (settings.flag("colorPadding")) recipe.padding_threshold = threshold;
    for (int level = 0; level < coverage_levels && settings.flag("alphaCoverage"); ++level) {
        if (const int own = small_integer(settings, coverage_key(level)); own >= 0) threshold = own;
        recipe.coverage_thresholds.push_back(threshold);
    }
}

} // namespace

Recipe read_recipe(const Settings& settings) {
    const std::string& quality = settings.text("quality");
    Recipe recipe{.convert = settings.flag("convert"),
                  .fmt = settings.text("fmt"),
                  .quality = quality == "fastest"   ? Quality::Fast
                             : quality == "highest" ? Quality::Best
                                                    : Quality::Normal,
                  .cube = settings.text("texType") == "cube",
                  .swizzle = read_swizzle(settings.text("swizzleARGB")),
                  .gamma = settings.number("gamma")};
    if (const std::string& rounding = settings.text("pow2"); !rounding.empty()) {
        recipe.power_of_two = rounding == "none"   ? PowerOfTwo::Keep
                              : rounding == "prev" ? PowerOfTwo::Down
                              : rounding == "next" ? PowerOfTwo::Up
                                                   : PowerOfTwo::Round;
    }
    if (const int size = small_integer(settings, "maxTexSz"); size > 0) recipe.max_size = size;
    read_mips(settings, recipe);
    read_sampler(settings, recipe);
    read_alpha(settings, recipe);
    return recipe;
}

} // namespace smelt::dagor
