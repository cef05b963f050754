// BC7, in passes that each try a family of modes. Opaque blocks are fitted in three channels, which is cheaper
// and leaves their alpha no way to stray from 255.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "texture/codec/kernels/bc7.cpp"
#include <hwy/foreach_target.h>

#include "texture/codec/kernels/bc7_pack_inl.hpp"
#include "texture/codec/kernels/bc7_search_inl.hpp"
#include "texture/codec/kernels/line_fit_inl.hpp"

#include <algorithm>

HWY_BEFORE_NAMESPACE();
namespace smelt::texture::HWY_NAMESPACE {
namespace {

constexpr LineFormat line_format(int index_bits, int end_bits, Parity parity = Parity::None) {
    return {1 << index_bits, {end_bits, end_bits, end_bits, end_bits}, parity, Spacing::SixtyFourths};
}

/// The results of `make(0)`, `make(1)` and so on, built in place since they are too large to copy.
template <std::size_t Count, typename Make>
HWY_INLINE auto array_of(const Make& make) {
    static_assert(Count == 2 || Count == 3);
    if constexpr (Count == 2) {
        return std::array{make(0), make(1)};
    } else {
        return std::array{make(0), make(1), make(2)};
    }
}

/// Mode 6: sixteen levels on one line.
template <std::size_t Channels>
HWY_NOINLINE Candidate<128> try_one_line(const Texels<Channels>& texels, const Effort& effort) {
    constexpr bc7::Mode mode = bc7::modes[6];
    constexpr LineFormat format =
        line_format(mode.index_bits, mode.colour_bits, Channels == 3 ? Parity::Odd : Parity::PerEnd);
    const Emphasis<Channels> emphasis = emphasis_for<Channels>(effort.weights);
    Line<Channels> line = fit_line<format>(Cloud(texels, whole_block, emphasis), effort);
    return {pack_one_line(line), line.error};
}

/// Makes the `attempt` with the choice that has the least score. With a longer shortlist, the choice that turns out
/// best without trials and nudges is the one to get them.
template <typename Attempt>
HWY_INLINE Candidate<128> try_shortlist(std::span<Ints> scores, const Effort& effort, const Attempt& attempt) {
    Ints winner = take_best(scores);
    if (effort.shortlist > 1) {
        const Effort brief{.seeds = effort.seeds, .weights = effort.weights};
        Reals least = attempt(winner, brief).error;
        for (int rank = 1; rank < effort.shortlist; ++rank) {
            const Ints choice = take_best(scores);
            const Reals error = attempt(choice, brief).error;
            replace(error < least, winner, choice);
            least = min(least, error);
        }
    }
    return attempt(winner, effort);
}

template <int Number, std::size_t Subsets, std::size_t Channels>
HWY_NOINLINE Candidate<128> try_subsets(const Partition<Subsets>& partition,
                                        const std::array<Cloud<Channels, Subset>, Subsets>& clouds,
                                        const Effort& effort) {
    constexpr bc7::Mode mode = bc7::modes[Number];
    constexpr Parity parity = mode.p_bits == bc7::PBits::None        ? Parity::None
                              : mode.p_bits == bc7::PBits::PerSubset ? Parity::Shared
                                                                     : Parity::PerEnd;
    constexpr LineFormat format = line_format(mode.index_bits, mode.colour_bits, parity);
    auto lines = array_of<Subsets>([&](std::size_t s) HWY_ATTR { return fit_line<format>(clouds[s], effort); });
    Reals error = 0.0F;
    for (const Line<Channels>& line : lines) error = error + line.error;
    return {pack_subsets<Number>(partition, lines), error};
}

/// A line for each subset of a partition, in one mode or several that have the same partitions.
template <std::size_t Channels, int First, int... Others>
Candidate<128> try_partitions(const Texels<Channels>& texels, std::span<Ints> scores, const Effort& effort) {
    const Emphasis<Channels> emphasis = emphasis_for<Channels>(effort.weights);
    constexpr std::size_t subsets = bc7::modes[First].subsets;
    const auto attempt = [&](Ints number, const Effort& care) HWY_ATTR {
        const Partition<subsets> partition = partition_numbered<subsets>(number);
        const auto clouds =
            array_of<subsets>([&](std::size_t s) HWY_ATTR { return Cloud(texels, partition.subsets[s], emphasis); });
        Candidate<128> best = try_subsets<First>(partition, clouds, care);
        (best.keep_better(try_subsets<Others>(partition, clouds, care)), ...);
        return best;
    };
    return try_shortlist(scores, effort, attempt);
}

/// Modes 1 and 3, or with alpha mode 7.
template <std::size_t Channels>
Candidate<128> try_two_subsets(const Texels<Channels>& texels, const Effort& effort) {
    Scores<64> scores = score_partitions<2>(texels, effort.weights);
    if constexpr (Channels == 4) {
        return try_partitions<Channels, 7>(texels, scores, effort);
    } else {
        return try_partitions<Channels, 1, 3>(texels, scores, effort);
    }
}

/// Modes 0 and 2.
Candidate<128> try_three_subsets(const Texels<3>& texels, const Effort& effort) {
    Scores<64> scores = score_partitions<3>(texels, effort.weights);
    Scores<1 << bc7::modes[0].partition_bits> first_scores;
    std::copy_n(scores.begin(), first_scores.size(), first_scores.begin());
    Candidate<128> best = try_partitions<3, 0>(texels, first_scores, effort);
    best.keep_better(try_partitions<3, 2>(texels, scores, effort));
    return best;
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

/// Gives the `emphasis` of the lone channel to it, and the rest to the others.
template <std::size_t Others>
HWY_NOINLINE void split_emphasis(Ints channel, Emphasis<Others>& others, Emphasis<1>& lone) {
    // Fine enough that errors compare with those of other modes.
    constexpr float one = 16384;
    const auto emphasis_of = [](Ints index) HWY_ATTR {
        Ints fixed = ints(0);
        for (int c = 0; c < 4; ++c) replace(index == ints(c), fixed, ints(one * luminance_emphasis[c]));
        return Reals(fixed) * (1 / one);
    };
    lone.emplace()[0] = emphasis_of(channel);
    others.emplace();
    for (std::size_t c = 0; c < Others; ++c)
        (*others)[c] = emphasis_of(select(channel > ints(c), ints(c), ints(c + 1)));
}

/// Modes 4 and 5: a line for one channel, and a line for the others.
template <std::size_t Channels>
HWY_NOINLINE Candidate<128> try_lone_channel(const Texels<Channels>& texels, Ints channel, const Effort& effort) {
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
    Emphasis<Channels - 1> others_emphasis;
    Emphasis<1> lone_emphasis;
    if (effort.weights == Weights::Luminance) split_emphasis(channel, others_emphasis, lone_emphasis);
    const Split<Channels - 1> split{
        channel, {others, whole_block, others_emphasis}, {lone, whole_block, lone_emphasis}};
    Candidate<128> best = try_split<4, true>(split, effort);
    best.keep_better(try_split<5, false>(split, effort));
    best.keep_better(try_split<4, false>(split, effort));
    return best;
}

template <std::size_t Channels>
Candidate<128> try_rotations(const Texels<Channels>& texels, const Effort& effort) {
    const auto attempt = [&](Ints channel, const Effort& care)
                             HWY_ATTR { return try_lone_channel(texels, channel, care); };
    Scores<Channels> scores = score_lone_channels(texels, effort.weights);
    return try_shortlist(scores, effort, attempt);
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
    run_pass<Channels, try_rotations<Channels>>(batch, effort, out);
}

void three_subsets_pass(const Batch& batch, const Effort& effort, Encoded& out) {
    run_pass<3, try_three_subsets>(batch, effort, out);
}

} // namespace smelt::texture::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace smelt::texture {
namespace {

/// Block errors up to which a pass isn't worth its time. At `Fast`, an opaque block gets a second pass when its
/// channels are off by 6 or 7, which takes colours that no one line can hold. Alpha seldom follows colour, so the bar
/// is lower there.
constexpr float fast_opaque_error = 2000;
constexpr float fast_translucent_error = 200;
/// At `Normal`, only blocks that are all but exact go without two subsets. The modes with coarser ends can help an
/// opaque block only when its error is larger: a lone channel in packed masks above all, and three subsets where
/// several colours meet.
constexpr float negligible_error = 8;
constexpr float lone_channel_error = 60;
constexpr float three_subsets_error = 700;

/// An effort in counts, for the tables below.
struct Budget {
    std::size_t seeds;
    std::size_t trials = 0;
    int nudges = 0;
    int shortlist = 1;
};

/// `Best` keeps the seeds that `Normal` has for each kernel, and so tries all that it tries.
template <std::size_t Channels>
std::vector<Pass> passes(const EncodeOptions& options) {
    Kernel* const one_line = SMELT_KERNEL(options.instruction_set, one_line_pass<Channels>);
    Kernel* const lone_channel = SMELT_KERNEL(options.instruction_set, lone_channel_pass<Channels>);
    Kernel* const two_subsets = SMELT_KERNEL(options.instruction_set, two_subsets_pass<Channels>);
    Kernel* const three_subsets = SMELT_KERNEL(options.instruction_set, three_subsets_pass);
    const auto pass = [&](Kernel* kernel, Budget budget, float good_enough = 0) {
        const Effort effort{.seeds = std::span(usual_seeds).first(budget.seeds),
                            .trials = std::span(varied_seeds).first(budget.trials),
                            .nudges = budget.nudges,
                            .shortlist = budget.shortlist,
                            .weights = options.weights};
        return Pass{kernel, effort, good_enough};
    };

    constexpr bool opaque = Channels == 3;
    if (options.quality == Quality::Fast) {
        return {pass(one_line, {.seeds = 1}),
                pass(lone_channel, {.seeds = 1}, opaque ? fast_opaque_error : fast_translucent_error)};
    }
    if (options.quality == Quality::Normal && opaque) {
        return {pass(one_line, {.seeds = 1, .trials = 1}), pass(two_subsets, {.seeds = 3}, negligible_error),
                pass(lone_channel, {.seeds = 1}, lone_channel_error),
                pass(three_subsets, {.seeds = 1}, three_subsets_error)};
    }
    if (options.quality == Quality::Normal) {
        return {pass(one_line, {.seeds = 1, .trials = 1}), pass(lone_channel, {.seeds = 2}, negligible_error),
                pass(two_subsets, {.seeds = 2}, negligible_error)};
    }
    if (opaque) {
        return {pass(one_line, {.seeds = 1, .trials = 7}), pass(two_subsets, {.seeds = 3, .trials = 7, .shortlist = 4}),
                pass(lone_channel, {.seeds = 1, .trials = 2}),
                pass(three_subsets, {.seeds = 1, .trials = 2, .shortlist = 2}, negligible_error)};
    }
    return {pass(one_line, {.seeds = 1, .trials = 7, .nudges = 1}),
            pass(lone_channel, {.seeds = 2, .trials = 5, .nudges = 1, .shortlist = 2}),
            pass(two_subsets, {.seeds = 2, .trials = 5, .shortlist = 3})};
}

} // namespace

Plan bc7_plan(const EncodeOptions& options) {
    return {passes<3>(options), passes<4>(options)};
}

} // namespace smelt::texture
#endif
