// Fits a line to a cloud of texels, which is the heart of every BC format, as hard as an `Effort` asks.
#if defined(SMELT_CODEC_LINE_FIT) == defined(HWY_TARGET_TOGGLE)
#ifdef SMELT_CODEC_LINE_FIT
#undef SMELT_CODEC_LINE_FIT
#else
#define SMELT_CODEC_LINE_FIT
#endif

#include "texture/codec/kernels/line_steps_inl.hpp"

#include <algorithm>

HWY_BEFORE_NAMESPACE();
namespace smelt::texture::HWY_NAMESPACE {

/// A good line from the effort's seeds. Its error is not yet measured.
template <LineFormat Format, std::size_t Channels, typename Members>
HWY_NOINLINE Line<Channels> sketch_line(const Cloud<Channels, Members>& cloud, const Effort& effort) {
    Line<Channels> best;
    seed_indices(cloud, Format.levels, effort.seeds.front(), best.indices);
    choose_ends<Format>(cloud, best, effort.seeds.size() > 1);
    for (const Seed seed : effort.seeds.subspan(1)) {
        Line<Channels> other;
        seed_indices(cloud, Format.levels, seed, other.indices);
        choose_ends<Format>(cloud, other, true);
        replace(other.error < best.error, best.ends, other.ends);
        best.error = min(best.error, other.error);
    }
    choose_indices<Format>(cloud, best);
    return best;
}

/// Gives `other` the indices for its ends, and gives `best` those ends, though not the indices, where they have less
/// error.
template <LineFormat Format, std::size_t Channels, typename Members>
HWY_NOINLINE void challenge(const Cloud<Channels, Members>& cloud, Line<Channels>& best, Line<Channels>& other) {
    choose_indices<Format>(cloud, other);
    measure_error<Format>(cloud, other);
    replace(other.error < best.error, best.ends, other.ends);
    best.error = min(best.error, other.error);
}

/// Steps for the two ends, in one channel at a time.
inline constexpr std::array<std::array<int, 2>, 8> nudge_steps{
    {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, -1}, {-1, 1}, {1, 1}, {-1, -1}}};

/// Improves a measured line by the effort's trials and nudges.
template <LineFormat Format, std::size_t Channels, typename Members>
HWY_NOINLINE void search_line(const Cloud<Channels, Members>& cloud, const Effort& effort, Line<Channels>& best) {
    Line<Channels> other;
    for (const Seed seed : effort.trials) {
        // A short line has no levels to leave unused.
        if (steps_across(Format.levels, seed) < std::max(1.0F, -seed.low_inset)) continue;
        seed_indices(cloud, Format.levels, seed, other.indices);
        choose_ends<Format>(cloud, other);
        challenge<Format>(cloud, best, other);
    }
    for (int round = 0; round < effort.nudges; ++round) {
        for (const auto& steps : nudge_steps) {
            HWY_UNROLL(1)
            for (std::size_t c = 0; c < Channels; ++c) {
                other.ends = best.ends;
                for (int end = 0; end < 2; ++end)
                    other.ends[end][c] = neighbour<Format>(best.ends[end][c], c, steps[end]);
                challenge<Format>(cloud, best, other);
            }
        }
    }
    choose_indices<Format>(cloud, best);
}

/// The best line that the effort finds, with its error.
template <LineFormat Format, std::size_t Channels, typename Members>
HWY_INLINE Line<Channels> fit_line(const Cloud<Channels, Members>& cloud, const Effort& effort) {
    Line<Channels> line = sketch_line<Format>(cloud, effort);
    measure_error<Format>(cloud, line);
    if (effort.searches()) search_line<Format>(cloud, effort, line);
    return line;
}

} // namespace smelt::texture::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
