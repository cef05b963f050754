// BC6H, in two passes: one line through the whole block, then a line for each region of a partition.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "texture/codec/bc6h/kernel.cpp"
#include <hwy/foreach_target.h>

#include "texture/codec/bc6h/pack_inl.hpp"
#include "texture/codec/kernels/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace smelt::texture::HWY_NAMESPACE::hdr {
namespace {

constexpr Metric uniform{{1, 1, 1}};

/// The square roots of Rec. 709's weights, scaled so that the weights sum to 3.
constexpr Metric luminance{{0.7986F, 1.4648F, 0.4654F}};

/// The outermost texels are best served a little beyond the ends. The other seeds leave levels unused, which gives
/// the rounded ends further chances to fall well. The most rewarding come first.
// clang-format off
constexpr std::array<Margins, 13> seeds{{
    {-0.1F, -0.1F}, {0.85F, -0.1F}, {-0.1F, 0.85F}, {0.8F, 0.8F}, {1.8F, 0}, {0, 1.8F}, {-0.4F, 0.3F}, {0.3F, -0.4F},
    {1.8F, 1}, {1, 1.8F}, {0.3F, 0.3F}, {-0.5F, -0.5F}, {2, 2},
}};
// clang-format on

template <int Regions>
Fit<Regions> fit_from(const Block& block, const Cut<Regions>& cut, Margins seed) {
    return fit_to_levels(block, cut, seed_levels(block, cut, seed));
}

Fit<1> fit_one_region(const Block& block, const bc6h::Effort& effort) {
    const Cut<1> cut = uncut(block);
    Fit<1> best = fit_from(block, cut, seeds[0]);
    for (int s = 1; s < effort.seeds; ++s) best.keep_better(fit_from(block, cut, seeds[s]));
    return best;
}

/// Each region has its own luck with a seed, so the last fit is to the levels that served each best.
void try_more_seeds(const Block& block, int count, Fit<2>& best) {
    const Cut<2> cut = cut_in_two(block, best.partition);
    Levels mixed = best.levels;
    Pair least = best.errors;
    for (int s = 1; s < count; ++s) {
        const Fit<2> fit = fit_from(block, cut, seeds[s]);
        best.keep_better(fit);
        for (int i = 0; i < 16; ++i) {
            const Floats gain = cut.pick(i, least[0] - fit.errors[0], least[1] - fit.errors[1]);
            mixed[i] = select(gain > floats(0), fit.levels[i], mixed[i]);
        }
        least = {hn::Min(least[0], fit.errors[0]), hn::Min(least[1], fit.errors[1])};
    }
    best.keep_better(fit_to_levels(block, cut, mixed));
}

Fit<2> fit_two_regions(const Block& block, const bc6h::Effort& effort) {
    PartitionRanking partitions;
    rank_partitions(block, partitions);
    Fit<2> best = fit_from(block, cut_in_two(block, partitions.take()), seeds[0]);
    for (int p = 1; p < effort.partitions; ++p) {
        best.keep_better(fit_from(block, cut_in_two(block, partitions.take()), seeds[0]));
    }
    if (effort.seeds > 1) try_more_seeds(block, effort.seeds, best);
    return best;
}

template <auto FitBlock>
void run_pass(const bc6h::Batch& batch, const bc6h::Effort& effort, Weights weights, bc6h::Encoded& out) {
    Block block;
    block.metric = weights == Weights::Luminance ? luminance : uniform;
    for (int first = 0; first < batch.count; first += blocks_per_vector) {
        load_block(batch, first, block);
        auto fit = FitBlock(block, effort);
        const PackedBlock words = pack(fit);
        hn::StoreInterleaved4(words[0], words[1], words[2], words[3], SignedWordTag(), &out.blocks[4 * first]);
        hn::StoreU(fit.error(), FloatTag(), &out.errors[first]);
    }
}

/// The error of a block in which every value is off by that many steps of a half float. A step is 0.05% to 0.1%.
constexpr float off_by(float difference) {
    return 16 * 3 * difference * difference;
}

/// Errors up to which a second region isn't worth its time. Most of a photograph's error is in blocks above the first.
constexpr float fast_error = off_by(64);
constexpr float negligible_error = off_by(8);

} // namespace

/// Each quality tries all that the one before it does, so no block can get worse.
bc6h::Plan make_plan(Quality quality) {
    constexpr auto one_region = run_pass<fit_one_region>;
    constexpr auto two_regions = run_pass<fit_two_regions>;
    if (quality == Quality::Best) {
        return {to_halves, {{{one_region, {.seeds = 10}}, {two_regions, {.partitions = 4, .seeds = seeds.size()}}}}};
    }
    return {to_halves, {{{one_region}, {two_regions, {}, quality == Quality::Fast ? fast_error : negligible_error}}}};
}

} // namespace smelt::texture::HWY_NAMESPACE::hdr
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace smelt::texture {

bc6h::Plan bc6h::plan_for(const EncodeOptions& options) {
    return SMELT_KERNEL(options.instruction_set, hdr::make_plan)(options.quality);
}

} // namespace smelt::texture
#endif
