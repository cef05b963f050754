// Moves blocks into lanes. BC6H interpolates the bits of half floats as if they were integers, so those integers are
// what is fitted. They need more range than 16-bit lanes leave, so here a lane is a float.
#if defined(SMELT_BC6H_BLOCK) == defined(HWY_TARGET_TOGGLE)
#ifdef SMELT_BC6H_BLOCK
#undef SMELT_BC6H_BLOCK
#else
#define SMELT_BC6H_BLOCK
#endif

#include "texture/codec/bc6h/kernel.hpp"
#include "texture/codec/half.hpp"
#include "texture/codec/kernels/lanes_inl.hpp"

#include <hwy/cache_control.h>

#include <algorithm>
#include <cstring>

HWY_BEFORE_NAMESPACE();
namespace smelt::texture::HWY_NAMESPACE::hdr {

using Integers = hn::Vec<SignedWordTag>;
using Flags = hn::Mask<FloatTag>;
using Rgb = std::array<Floats, 3>;

inline constexpr int blocks_per_vector = hn::MaxLanes(FloatTag());
static_assert(bc6h::Batch::capacity % blocks_per_vector == 0);

/// The least that a divisor may be: far below any that real differences between texels give.
inline constexpr float negligible = 0x1p-10F;

HWY_INLINE Integers integers(int value) {
    return hn::Set(SignedWordTag(), value);
}

HWY_INLINE Integers bits_of(Floats value) {
    return hn::BitCast(SignedWordTag(), value);
}

/// For whole numbers, which every target converts alike.
HWY_INLINE Integers to_integers(Floats value) {
    return hn::ConvertTo(SignedWordTag(), value);
}

HWY_INLINE bool any(Flags flags) {
    return !hn::AllFalse(FloatTag(), flags);
}

HWY_INLINE Flags equals(Integers a, int b) {
    return hn::RebindMask(FloatTag(), a == integers(b));
}

HWY_INLINE Integers select(Flags flags, Integers chosen, Integers otherwise) {
    return hn::IfThenElse(hn::RebindMask(SignedWordTag(), flags), chosen, otherwise);
}

HWY_INLINE Floats select(Flags flags, Floats chosen, Floats otherwise) {
    return hn::IfThenElse(flags, chosen, otherwise);
}

HWY_INLINE Floats dot(const Rgb& a, const Rgb& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/// The nearest integer, ties to even. `value` is within ±2^22.
HWY_INLINE Floats rounded(Floats value) {
    return (value + floats(0x1.8p23F)) - floats(0x1.8p23F);
}

/// `to_half` of each lane, with NaN and negative values as 0.
HWY_INLINE Integers half_bits(Floats value) {
    const Floats size = hn::Min(hn::IfThenElseZero(value > floats(0), value), floats(largest_half));
    // Adding 2^13 times the value's power of two rounds away the 13 bits that a half lacks.
    const Floats power = hn::Max(size & hn::BitCast(FloatTag(), integers(0x7f800000)), floats(0x1p-14F));
    const Floats magic = power * floats(0x1p13F);
    const Integers fraction = bits_of(size + magic) - bits_of(magic);
    const Integers exponent = hn::ShiftRight<13>(bits_of(power)) - integers((127 - 14) << 10);
    return exponent + fraction;
}

inline void to_halves(std::span<const float> values, std::int32_t* out) {
    constexpr hn::Rebind<std::uint16_t, FloatTag> half_tag;
    const auto convert = [&](const float* from, std::size_t first, std::size_t count) HWY_ATTR {
        std::array<std::uint16_t, blocks_per_vector> halves;
        hn::StoreU(hn::DemoteTo(half_tag, half_bits(hn::LoadU(FloatTag(), from))), half_tag, halves.data());
        std::memcpy(reinterpret_cast<std::uint8_t*>(out) + 2 * first, halves.data(), 2 * count);
    };
    const std::size_t whole = values.size() / blocks_per_vector * blocks_per_vector;
    for (std::size_t i = 0; i < whole; i += blocks_per_vector) {
        // The next strip of this row can arrive while the kernels work on this one.
        hwy::Prefetch(values.data() + values.size() + i);
        convert(&values[i], i, blocks_per_vector);
    }
    if (whole == values.size()) return;
    std::array<float, blocks_per_vector> rest{};
    std::ranges::copy(values.subspan(whole), rest.begin());
    convert(rest.data(), whole, values.size() - whole);
}

/// Sums over some texels: of red, green and blue, then of the products rr, gg, bb, rg, gb and br.
using Moments = std::array<Floats, 9>;

/// How much each channel's error counts.
struct Metric {
    /// Of differences.
    std::array<float, 3> scale;

    /// Of their squares.
    HWY_INLINE Floats weight(int channel) const { return floats(scale[channel] * scale[channel]); }
};

/// One block in each lane.
struct Block {
    Metric metric;
    /// The bits of half floats, in reading order.
    std::array<Rgb, 16> texels;
    /// Of each texel but the first, scaled by the metric. They are taken about the first, which keeps them precise.
    std::array<Moments, 16> moments;
    Moments total;
};

HWY_INLINE void load_texels(const bc6h::Batch& batch, int first, Block& block) {
    for (int y = 0; y < 4; ++y) {
        // One transposition parts red and green from blue and alpha, and another parts the columns.
        const std::int32_t* const words = &batch.rows[y][bc6h::Batch::words_per_row * first];
        std::array<std::array<std::int32_t, 4 * blocks_per_vector>, 2> planes;
        for (int x = 0; x < 4 * blocks_per_vector; x += blocks_per_vector) {
            std::array<Integers, 2> pairs;
            hn::LoadInterleaved2(SignedWordTag(), words + 2 * x, pairs[0], pairs[1]);
            for (int p = 0; p < 2; ++p) hn::StoreU(pairs[p], SignedWordTag(), &planes[p][x]);
        }
        std::array<Integers, 4> rg, ba;
        hn::LoadInterleaved4(SignedWordTag(), planes[0].data(), rg[0], rg[1], rg[2], rg[3]);
        hn::LoadInterleaved4(SignedWordTag(), planes[1].data(), ba[0], ba[1], ba[2], ba[3]);
        for (int x = 0; x < 4; ++x) {
            block.texels[4 * y + x] = {hn::ConvertTo(FloatTag(), rg[x] & integers(0xffff)),
                                       hn::ConvertTo(FloatTag(), hn::ShiftRight<16>(rg[x])),
                                       hn::ConvertTo(FloatTag(), ba[x] & integers(0xffff))};
        }
    }
}

HWY_INLINE void take_moments(Block& block) {
    Moments total;
    HWY_UNROLL(9)
    for (Floats& sum : total) sum = floats(0);
    for (int i = 1; i < 16; ++i) {
        Moments& moments = block.moments[i];
        for (int c = 0; c < 3; ++c)
            moments[c] = (block.texels[i][c] - block.texels[0][c]) * floats(block.metric.scale[c]);
        for (int c = 0; c < 3; ++c) {
            moments[3 + c] = moments[c] * moments[c];
            moments[6 + c] = moments[c] * moments[(c + 1) % 3];
        }
        HWY_UNROLL(9)
        for (int m = 0; m < 9; ++m) total[m] += moments[m];
    }
    block.total = total;
}

/// The blocks of a batch from `first` on.
HWY_NOINLINE inline void load_block(const bc6h::Batch& batch, int first, Block& block) {
    load_texels(batch, first, block);
    take_moments(block);
}

/// A covariance matrix, times the number of texels.
struct Scatter {
    Rgb squares;
    /// Of each channel with the next.
    Rgb products;

    HWY_INLINE Scatter(const Moments& moments, Floats inverse_count) {
        for (int c = 0; c < 3; ++c) {
            const Floats mean = moments[c] * inverse_count;
            squares[c] = moments[3 + c] - moments[c] * mean;
            products[c] = moments[6 + c] - moments[(c + 1) % 3] * mean;
        }
    }
};

HWY_INLINE Moments rest_of(const Block& block, const Moments& part) {
    Moments rest;
    HWY_UNROLL(9)
    for (int m = 0; m < 9; ++m) rest[m] = block.total[m] - part[m];
    return rest;
}

/// Scores, and which is the least. Each carries its number in place of its last digits.
template <std::size_t Count>
class Ranking {
public:
    HWY_INLINE void enter(int number, Floats score) {
        entries_[number] = hn::AndNot(integers(number_mask), bits_of(hn::Abs(score))) | integers(number);
    }

    /// The number of the least score that is left.
    HWY_INLINE Integers take() {
        Integers least = entries_[0];
        HWY_UNROLL(32)
        for (const Integers& entry : entries_) least = hn::Min(least, entry);
        HWY_UNROLL(32)
        for (Integers& entry : entries_) entry = hn::IfThenElse(entry == least, integers(0x7fffffff), entry);
        return least & integers(number_mask);
    }

private:
    static constexpr int number_mask = std::bit_ceil(Count) - 1;

    std::array<Integers, Count> entries_;
};

} // namespace smelt::texture::HWY_NAMESPACE::hdr
HWY_AFTER_NAMESPACE();

#endif
