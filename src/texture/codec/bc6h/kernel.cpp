// BC6H: a line through the whole block, then a line for each region of the most promising partitions.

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

/// The outermost texels are best served a little beyond the ends.
constexpr Margins first_guess{-0.15F, -0.15F};

template <int Regions>
Fit<Regions> fit_lines(const Block& block, const Cut<Regions>& cut, int refinements) {
    Fit<Regions> best = fit_to_levels(block, cut, seed_levels(block, cut, first_guess), 0);
    for (int i = 0; i < refinements; ++i) {
        best.keep_better(fit_to_levels(block, cut, best.levels, i), best.error > floats(0));
    }
    return best;
}

PackedBlock encode_block(const Block& block, Quality quality) {
    const int effort = static_cast<int>(quality);
    Fit<1> whole = fit_lines(block, uncut(block), effort);
    PartitionRanking partitions;
    rank_partitions(block, partitions);
    Fit<2> split = fit_lines(block, cut_in_two(block, partitions.take()), effort);
    for (int i = 0; i < effort * effort; ++i) {
        split.keep_better(fit_lines(block, cut_in_two(block, partitions.take()), effort), split.error > floats(0));
    }
    const Flags is_split = split.error < whole.error;
    PackedBlock packed{integers(0), integers(0), integers(0), integers(0)};
    pack(whole, hn::Not(is_split), packed);
    pack(split, is_split, packed);
    return packed;
}

} // namespace

void encode_lanes(const bc6h::Strip& strip, const EncodeOptions& options, bc6h::EncodedStrip& out) {
    Block block;
    block.metric = options.weights == Weights::Luminance ? luminance : uniform;
    for (int first = 0; first < strip.count; first += blocks_per_vector) {
        load_block(strip, first, block);
        const PackedBlock words = encode_block(block, options.quality);
        hn::StoreInterleaved4(words[0], words[1], words[2], words[3], SignedWordTag(), &out[4 * first]);
    }
}

} // namespace smelt::texture::HWY_NAMESPACE::hdr
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace smelt::texture {
namespace {

using StripKernel = decltype(bc6h::encode_strip);

/// For `SMELT_KERNEL`.
StripKernel* choose_kernel(InstructionSet set, const std::array<StripKernel*, 4>& variants) {
    StripKernel* const wanted = variants[static_cast<std::size_t>(set)];
    return wanted ? wanted : variants.front();
}

} // namespace

void bc6h::encode_strip(const Strip& strip, const EncodeOptions& options, EncodedStrip& out) {
    SMELT_KERNEL(options.instruction_set, hdr::encode_lanes)(strip, options, out);
}

} // namespace smelt::texture
#endif
