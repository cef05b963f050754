#include "texture/codec/etc/plans.hpp"

namespace smelt::texture {
namespace {

// Errors, as sums of squares over a block.

/// Less than 1 for each channel of each texel.
constexpr float nearly_exact = 40;
/// The T and H modes have four-bit colours, and seldom do better than this.
constexpr float beyond_paints = 400;

// The table that suits a half is most often the one that spans it or the one below. Clamping favours larger ones.
constexpr std::array likeliest_tables{-1, 0};
constexpr std::array likely_tables{-1, 0, 1};
constexpr std::array possible_tables{-2, -1, 0, 1, 2};
constexpr std::array likely_clamped_tables{0, 1};
constexpr std::array possible_clamped_tables{-1, 0, 1, 2, 3};

// A seed near 0.3 centres the texels on a small modifier, and one near 0.65 between the two of one sign.
constexpr std::array near_seeds{0.0F, -0.4F, 0.4F};
constexpr std::array far_seeds{0.0F, -0.55F, 0.55F};
constexpr std::array many_seeds{0.0F, -0.3F, 0.3F, -0.65F, 0.65F};

// Along the grey axis, the nearest code changes three times in a step: once for each channel.
constexpr std::array no_nudge{0.0F};
constexpr std::array two_nudges{-0.25F, 0.25F};
constexpr std::array three_nudges{0.0F, -0.3F, 0.3F};

/// Widely and evenly spaced ones, and table 13 for flat blocks.
constexpr std::array varied_eac_tables{0, 3, 7, 11, 13, 14};
constexpr std::array other_eac_tables{1, 2, 4, 5, 6, 8, 9, 10, 12, 15};
constexpr std::array all_eac_tables{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

constexpr std::array no_stretch{1.0F};
constexpr std::array many_stretches{0.9F, 1.0F, 1.15F, 1.3F};

template <typename Setting, typename Search>
EtcPass pass(void (*kernel)(const Batch&, Setting, const Search&, Encoded&), Setting setting, const Search& effort,
             float good_enough) {
    return {[=](const Batch& batch, Encoded& out) { kernel(batch, setting, effort, out); }, good_enough};
}

} // namespace

std::vector<EtcPass> etc_colour_passes(const EncodeOptions& options) {
    const EtcKernels& kernels = etc_kernels(options.instruction_set);
    std::vector<EtcPass> passes;
    const auto planar = [&](PlanarEffort effort) {
        passes.push_back(pass(kernels.planar, options.weights, effort, 0));
    };
    const auto halves = [&](const HalvesEffort& effort, float good_enough) {
        passes.push_back(pass(kernels.halves, options.weights, effort, good_enough));
        passes.back().needs_extremes = effort.clamped;
    };
    const auto paints = [&](PaintEffort effort, float good_enough) {
        passes.push_back(pass(kernels.paints, options.weights, effort, good_enough));
    };

    planar({.codes = 2});
    halves({.tables = likeliest_tables, .seeds = near_seeds, .shapes = 1, .nudges = no_nudge}, 0);
    paints({.splits = 1, .rounds = 0, .polishes = 0}, beyond_paints);
    if (options.quality == Quality::Fast) return passes;

    halves({.tables = likely_clamped_tables, .clamped = true, .shapes = 1, .nudges = no_nudge}, nearly_exact);
    halves({.tables = likely_tables, .seeds = far_seeds, .shapes = 1, .nudges = two_nudges}, nearly_exact);
    if (options.quality == Quality::Normal) return passes;

    planar({.codes = 3});
    halves({.tables = possible_tables, .seeds = many_seeds, .shapes = 4, .nudges = three_nudges}, 0);
    halves({.tables = possible_clamped_tables, .clamped = true, .shapes = 3, .nudges = three_nudges}, 0);
    paints({.splits = 3, .rounds = 1, .polishes = 2}, 0);
    return passes;
}

std::vector<EtcPass> eac_passes(EacKind kind, const EncodeOptions& options) {
    std::vector<EtcPass> passes;
    const auto search = [&](const EacEffort& effort) {
        passes.push_back(pass(etc_kernels(options.instruction_set).eac, kind, effort, 0));
    };

    search({.tables = varied_eac_tables, .stretches = no_stretch, .table_polishes = 0, .polishes = 1});
    if (options.quality == Quality::Fast) return passes;

    search({.tables = other_eac_tables, .stretches = no_stretch, .table_polishes = 1, .polishes = 1});
    if (options.quality == Quality::Normal) return passes;

    search({.tables = all_eac_tables, .stretches = many_stretches, .table_polishes = 2, .polishes = 2});
    return passes;
}

} // namespace smelt::texture
