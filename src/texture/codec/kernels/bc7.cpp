// BC7, in three passes that each try a family of modes. Opaque blocks are fitted in three channels, which is cheaper
// and leaves their alpha no way to stray from 255.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "texture/codec/kernels/bc7.cpp"
#include <hwy/foreach_target.h>

#include "texture/codec/kernels/bc7_pack_inl.hpp"
#include "texture/codec/kernels/bc7_search_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace smelt::texture::HWY_NAMESPACE {
namespace {

constexpr WholeBlock whole;

constexpr LineFormat line_format(int index_bits, int end_bits, Parity parity = Parity::None) {
    return {1 << index_bits, {end_bits, end_bits, end_bits, end_bits}, parity, Spacing::SixtyFourths};
}

/// Mode 6: sixteen levels on one line.
template <std::size_t Channels>
HWY_NOINLINE Candidate<128> try_one_line(const Texels<Channels>& texels, const Effort& effort) {
    constexpr bc7::Mode mode = bc7::modes[6];
    constexpr LineFormat format =
        line_format(mode.index_bits, mode.colour_bits, Channels == 3 ? Parity::Odd : Parity::PerEnd);
    Line<Channels> line = fit_line<format>(Cloud(texels, whole), effort);
    return {pack_one_line(line), line.error};
}

/// A block cut in two.
template <std::size_t Channels>
struct Halves {
    const Partition& partition;
    Cloud<Channels, Subset> first;
    Cloud<Channels, Subset> second;
};

template <int Number, std::size_t Channels>
HWY_NOINLINE Candidate<128> try_halves(const Halves<Channels>& halves, const Effort& effort) {
    constexpr bc7::Mode mode = bc7::modes[Number];
    constexpr Parity parity = mode.p_bits == bc7::PBits::PerSubset ? Parity::Shared : Parity::PerEnd;
    constexpr LineFormat format = line_format(mode.index_bits, mode.colour_bits, parity);
    Line<Channels> first = fit_line<format>(halves.first, effort);
    Line<Channels> second = fit_line<format>(halves.second, effort);
    return {pack_two_subsets<Number>(halves.partition, first, second), first.error + second.error};
}

/// Modes 1 and 3, or with alpha mode 7: a line for each subset of a partition.
template <std::size_t Channels>
Candidate<128> try_two_subsets(const Texels<Channels>& texels, const Effort& effort) {
    const Partition partition = partition_numbered(straightest_partition(texels));
    const Halves<Channels> halves{partition, {texels, partition.subsets[0]}, {texels, partition.subsets[1]}};
    if constexpr (Channels == 4) {
        return try_halves<7>(halves, effort);
    } else {
        Candidate<128> best = try_halves<1>(halves, effort);
        best.keep_better(try_halves<3>(halves, effort));
        return best;
    }
}

/// A block with one channel set apart from the others.
template <std::size_t Others>
struct Split {
    Ints lone_channel;
    Cloud<Others, WholeBlock> others;
    Cloud<1, WholeBlock> lone;
};

template <int Number, bool Selector, std::size_t Others>
HWY_NOINLINE Candidate<128> try_split(const Split<Others>& split, const Effort& effort) {
    constexpr bc7::Mode mode = bc7::modes[Number];
    constexpr LineFormat for_others =
        line_format(Selector ? mode.second_index_bits : mode.index_bits, mode.colour_bits);
    constexpr LineFormat for_lone = line_format(Selector ? mode.index_bits : mode.second_index_bits, mode.alpha_bits);
    Line<Others> others = fit_line<for_others>(split.others, effort);
    Line<1> lone = fit_line<for_lone>(split.lone, effort);
    return {pack_lone_channel<Number, Selector>(split.lone_channel, others, lone), others.error + lone.error};
}

/// Modes 4 and 5: a line for one channel, and a line for the others.
template <std::size_t Channels>
Candidate<128> try_lone_channel(const Texels<Channels>& texels, const Effort& effort) {
    const Ints channel = loneliest_channel(texels);
    Texels<Channels - 1> others;
    Texels<1> lone;
    for (int i = 0; i < 16; ++i) {
        lone[i][0] = texels[i][0];
        for (std::size_t c = 0; c + 1 < Channels; ++c) {
            const Mask before_lone = channel > ints(c);
            others[i][c] = select(before_lone, texels[i][c], texels[i][c + 1]);
            lone[i][0] = select(before_lone, texels[i][c + 1], lone[i][0]);
        }
    }
    const Split<Channels - 1> split{channel, Cloud(others, whole), Cloud(lone, whole)};
    Candidate<128> best = try_split<4, true>(split, effort);
    best.keep_better(try_split<5, false>(split, effort));
    best.keep_better(try_split<4, false>(split, effort));
    return best;
}

template <std::size_t Channels, auto Attempt>
void run_pass(const Batch& batch, const Effort& effort, Encoded& out) {
    for (int first = 0; first < batch.count; first += lane_count) {
        store_candidate(Attempt(load_texels<Channels>(batch, first), effort), first, out);
    }
}

} // namespace

template <std::size_t Channels>
void one_line_pass(const Batch& batch, const Effort& effort, Encoded& out) {
    run_pass<Channels, try_one_line<Channels>>(batch, effort, out);
}

template <std::size_t Channels>
void two_subsets_pass(const Batch& batch, const Effort& effort, Encoded& out) {
    run_pass<Channels, try_two_subsets<Channels>>(batch, effort, out);
}

template <std::size_t Channels>
void lone_channel_pass(const Batch& batch, const Effort& effort, Encoded& out) {
    run_pass<Channels, try_lone_channel<Channels>>(batch, effort, out);
}

} // namespace smelt::texture::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace smelt::texture {
namespace {

/// The outermost texels are best served a little beyond the ends. The other seeds leave a level unused at one end,
/// which gives the quantised ends further chances to fall well.
constexpr std::array<Seed, 3> seeds{{{0.15F, 0.15F}, {-1, 0}, {0, -1}}};

/// For the same time, another seed gains more than a refinement.
constexpr Effort with_seeds(std::size_t count) {
    return {std::span(seeds).first(count), 0};
}

/// Block errors up to which a pass isn't worth its time. At `Fast`, an opaque block gets a second pass when its
/// channels are off by about 6, which takes colours that no one line can hold. Alpha seldom follows colour, so the bar
/// is lower there. At `Normal`, only blocks that are all but exact leave early.
constexpr float fast_opaque_error = 1700;
constexpr float fast_translucent_error = 200;
constexpr float negligible_error = 8;

template <std::size_t Channels>
std::vector<Pass> passes(const EncodeOptions& options) {
    Kernel* const one_line = SMELT_KERNEL(options.instruction_set, one_line_pass<Channels>);
    Kernel* const lone_channel = SMELT_KERNEL(options.instruction_set, lone_channel_pass<Channels>);
    Kernel* const two_subsets = SMELT_KERNEL(options.instruction_set, two_subsets_pass<Channels>);
    constexpr bool opaque = Channels == 3;
    if (options.quality == Quality::Fast) {
        return {{one_line, with_seeds(1)},
                {lone_channel, with_seeds(1), opaque ? fast_opaque_error : fast_translucent_error}};
    }
    return {{one_line, with_seeds(2)},
            {lone_channel, with_seeds(opaque ? 1 : 2), negligible_error},
            {two_subsets, with_seeds(opaque ? 3 : 2), negligible_error}};
}

} // namespace

Plan bc7_plan(const EncodeOptions& options) {
    return {passes<3>(options), passes<4>(options)};
}

} // namespace smelt::texture
#endif
