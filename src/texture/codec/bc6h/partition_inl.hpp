// Predicts which partitions suit a block, from its moments alone, and cuts it into regions.
#if defined(SMELT_BC6H_PARTITION) == defined(HWY_TARGET_TOGGLE)
#ifdef SMELT_BC6H_PARTITION
#undef SMELT_BC6H_PARTITION
#else
#define SMELT_BC6H_PARTITION
#endif

#include "texture/codec/bc6h/block_inl.hpp"
#include "texture/codec/bc6h/modes.hpp"
#include "texture/codec/bc7_format.hpp"

#include <algorithm>

HWY_BEFORE_NAMESPACE();
namespace smelt::texture::HWY_NAMESPACE::hdr {

/// A partition, and how its second region differs from that of the stop before.
struct Stop {
    int partition;
    unsigned joining;
    unsigned leaving;
    std::array<float, 2> inverse_counts;
};

/// Every partition, in an order in which few texels change sides from one to the next.
inline constexpr auto tour = [] {
    std::array<Stop, bc6h::partition_count> stops{};
    for (int p = 0; p < bc6h::partition_count; ++p) stops[p].partition = p;
    unsigned here = 0;
    for (auto stop = stops.begin(); stop != stops.end(); ++stop) {
        const auto distance = [&](const Stop& to) { return std::popcount(here ^ bc7::two_subsets[to.partition]); };
        std::iter_swap(stop, std::ranges::min_element(stop, stops.end(), {}, distance));
        const unsigned next = bc7::two_subsets[stop->partition];
        const int count = std::popcount(next);
        *stop = {stop->partition, next & ~here, here & ~next, {1.0F / (16 - count), 1.0F / count}};
        here = next;
    }
    return stops;
}();

/// The share of the variance along a line that is lost for want of more than eight levels.
inline constexpr float level_loss = 0.006F;

/// Estimates the error of the best line through some texels. What lies off that line is the sum of the two lesser
/// eigenvalues, which is nearly the sum of the principal 2x2 minors over the trace.
HWY_INLINE Floats predicted_error(const Scatter& scatter) {
    const Rgb& squares = scatter.squares;
    const Floats pair = squares[0] + squares[1];
    const Floats minors = squares[0] * squares[1] + pair * squares[2] - dot(scatter.products, scatter.products);
    // Keeps a flat region from dividing by zero.
    const Floats trace = hn::Max(pair + squares[2], floats(1));
    return minors / trace + trace * floats(level_loss);
}

using PartitionRanking = Ranking<bc6h::partition_count>;

HWY_NOINLINE inline void rank_partitions(const Block& block, PartitionRanking& ranking) {
    Moments second;
    HWY_UNROLL(9)
    for (Floats& sum : second) sum = floats(0);
    for (const Stop& stop : tour) {
        for (unsigned texels = stop.joining; texels != 0; texels &= texels - 1) {
            HWY_UNROLL(9)
            for (int m = 0; m < 9; ++m) second[m] += block.moments[std::countr_zero(texels)][m];
        }
        for (unsigned texels = stop.leaving; texels != 0; texels &= texels - 1) {
            HWY_UNROLL(9)
            for (int m = 0; m < 9; ++m) second[m] -= block.moments[std::countr_zero(texels)][m];
        }
        ranking.enter(stop.partition, predicted_error({rest_of(block, second), floats(stop.inverse_counts[0])}) +
                                          predicted_error({second, floats(stop.inverse_counts[1])}));
    }
}

template <typename Table>
HWY_INLINE Integers per_partition(const Table& table, Integers partition) {
    std::array<std::int32_t, blocks_per_vector> lanes;
    hn::StoreU(partition, SignedWordTag(), lanes.data());
    for (std::int32_t& lane : lanes) lane = table[lane];
    return hn::LoadU(SignedWordTag(), lanes.data());
}

/// The texels that share a line.
struct Region {
    Floats count;
    Rgb mean;
    /// A texel's dot product with this is its place along the principal axis.
    Rgb axis;
};

HWY_INLINE Rgb principal_axis(const Scatter& scatter) {
    // The greatest variance's column is a power iteration already. Scaling keeps the others within range.
    const Floats scale = floats(1) / hn::Max(scatter.squares[0] + scatter.squares[1] + scatter.squares[2], floats(1));
    std::array<Rgb, 3> matrix;
    for (int c = 0; c < 3; ++c) {
        matrix[c][c] = scatter.squares[c] * scale;
        matrix[c][(c + 1) % 3] = scatter.products[c] * scale;
        matrix[(c + 1) % 3][c] = scatter.products[c] * scale;
    }
    const Flags green = matrix[1][1] > matrix[0][0];
    const Flags blue = matrix[2][2] > hn::Max(matrix[0][0], matrix[1][1]);
    Rgb axis;
    for (int c = 0; c < 3; ++c) axis[c] = select(blue, matrix[2][c], select(green, matrix[1][c], matrix[0][c]));
    const Rgb closer{dot(matrix[0], axis), dot(matrix[1], axis), dot(matrix[2], axis)};
    return {dot(matrix[0], closer), dot(matrix[1], closer), dot(matrix[2], closer)};
}

HWY_INLINE void describe(const Block& block, const Moments& moments, Floats count, Region& region) {
    const Floats inverse_count = floats(1) / count;
    const Rgb axis = principal_axis({moments, inverse_count});
    region.count = count;
    for (int c = 0; c < 3; ++c) {
        region.mean[c] = block.texels[0][c] + moments[c] * inverse_count * floats(1 / block.metric.scale[c]);
        region.axis[c] = axis[c] * floats(block.metric.scale[c]);
    }
}

/// A block as one region or two. The first texel is always in the first.
template <int Regions>
struct Cut {
    Integers partition;
    /// Unset where there is one region.
    std::array<Flags, 16> in_second;
    std::array<Region, Regions> regions;

    /// Of a value for each region, the one for a texel.
    HWY_INLINE Floats pick(int texel, Floats first, Floats second) const {
        return Regions == 1 ? first : select(in_second[texel], second, first);
    }
};

HWY_NOINLINE inline Cut<1> uncut(const Block& block) {
    Cut<1> cut;
    cut.partition = integers(0);
    describe(block, block.total, floats(16), cut.regions[0]);
    return cut;
}

HWY_NOINLINE inline Cut<2> cut_in_two(const Block& block, Integers partition) {
    Cut<2> cut;
    cut.partition = partition;
    const Integers members = per_partition(bc7::two_subsets, partition);
    cut.in_second[0] = equals(members, 0);
    Floats count = floats(0);
    Moments second;
    HWY_UNROLL(9)
    for (Floats& sum : second) sum = floats(0);
    for (int i = 1; i < 16; ++i) {
        const Flags inside = hn::RebindMask(FloatTag(), hn::TestBit(members, integers(1 << i)));
        cut.in_second[i] = inside;
        count += hn::IfThenElseZero(inside, floats(1));
        HWY_UNROLL(9)
        for (int m = 0; m < 9; ++m) second[m] += hn::IfThenElseZero(inside, block.moments[i][m]);
    }
    describe(block, rest_of(block, second), floats(16) - count, cut.regions[0]);
    describe(block, second, count, cut.regions[1]);
    return cut;
}

} // namespace smelt::texture::HWY_NAMESPACE::hdr
HWY_AFTER_NAMESPACE();

#endif
