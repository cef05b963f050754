// The kernels' arithmetic. A lane holds one block and nothing here mixes lanes, so the vector width can't change a
// result. Work on texels is done in 16-bit integers; work on whole blocks that needs range, in floats.
//
// Like every _inl.hpp, this is included once for each Highway target, hence the unusual guard.
#if defined(SMELT_CODEC_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef SMELT_CODEC_LANES
#undef SMELT_CODEC_LANES
#else
#define SMELT_CODEC_LANES
#endif

#include <hwy/highway.h>

#include <array>
#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace smelt::texture::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using IntTag = hn::ScalableTag<std::int16_t>;
using NaturalTag = hn::ScalableTag<std::uint16_t>;
using WordTag = hn::ScalableTag<std::uint32_t>;
using SignedWordTag = hn::ScalableTag<std::int32_t>;
using FloatTag = hn::ScalableTag<float>;

/// Sums and products wrap around.
using Ints = hn::Vec<IntTag>;
using Naturals = hn::Vec<NaturalTag>;
using Mask = hn::Mask<IntTag>;
using Words = hn::Vec<WordTag>;
using Floats = hn::Vec<FloatTag>;

inline constexpr int lane_count = hn::MaxLanes(IntTag());

/// How many vectors of 32-bit lanes match one of `Ints`: its even lanes and its odd ones, or a scalar's only one.
inline constexpr int part_count = lane_count / hn::MaxLanes(WordTag());

using WideWords = std::array<Words, part_count>;

HWY_INLINE Ints ints(int value) {
    return hn::Set(IntTag(), static_cast<std::int16_t>(value));
}

HWY_INLINE Floats floats(float value) {
    return hn::Set(FloatTag(), value);
}

HWY_INLINE Naturals as_naturals(Ints value) {
    return hn::BitCast(NaturalTag(), value);
}

HWY_INLINE Ints shift_left(Ints value, int bits) {
    return hn::ShiftLeftSame(value, bits);
}

/// Shifts zeros in.
HWY_INLINE Ints shift_right(Ints value, int bits) {
    return hn::BitCast(IntTag(), hn::ShiftRightSame(as_naturals(value), bits));
}

/// `value * fraction / 32768`, rounded.
HWY_INLINE Ints scale(Ints value, Ints fraction) {
    return hn::MulFixedPoint15(value, fraction);
}

HWY_INLINE Ints clamp(Ints value, Ints highest) {
    return hn::Min(hn::Max(value, ints(0)), highest);
}

HWY_INLINE bool any(Mask mask) {
    return !hn::AllFalse(IntTag(), mask);
}

HWY_INLINE Ints select(Mask mask, Ints chosen, Ints otherwise) {
    return hn::IfThenElse(mask, chosen, otherwise);
}

/// Overwrites `target` where the mask is set.
HWY_INLINE void replace(Mask mask, Ints& target, Ints source) {
    target = select(mask, source, target);
}

template <typename Element, std::size_t Size>
HWY_INLINE void replace(Mask mask, std::array<Element, Size>& target, const std::array<Element, Size>& source) {
    HWY_UNROLL(16)
    for (std::size_t i = 0; i < Size; ++i) replace(mask, target[i], source[i]);
}

template <typename Table>
HWY_INLINE Ints look_up(const Table& table, Ints index) {
    std::array<std::int16_t, lane_count> lanes;
    hn::StoreU(index, IntTag(), lanes.data());
    for (std::int16_t& lane : lanes) lane = static_cast<std::int16_t>(table[lane]);
    return hn::LoadU(IntTag(), lanes.data());
}

/// Saturates. `value` is within ±255.
HWY_INLINE Naturals add_square(Naturals sum, Ints value) {
    return hn::SaturatedAdd(sum, as_naturals(value * value));
}

HWY_INLINE Mask less(Naturals a, Naturals b) {
    return hn::RebindMask(IntTag(), a < b);
}

#if HWY_TARGET == HWY_SCALAR

HWY_INLINE WideWords widen(Naturals value) {
    return {hn::PromoteTo(WordTag(), value)};
}

HWY_INLINE Ints low_halves(const WideWords& words) {
    return ints(static_cast<int>(hn::GetLane(words[0])));
}

#else

HWY_INLINE WideWords widen(Naturals value) {
    const Words pairs = hn::BitCast(WordTag(), value);
    return {pairs & hn::Set(WordTag(), 0xffff), hn::ShiftRight<16>(pairs)};
}

HWY_INLINE Ints low_halves(const WideWords& words) {
    return hn::OddEven(hn::BitCast(IntTag(), hn::ShiftLeft<16>(words[1])), hn::BitCast(IntTag(), words[0]));
}

#endif

HWY_INLINE Ints high_halves(WideWords words) {
    for (Words& part : words) part = hn::ShiftRight<16>(part);
    return low_halves(words);
}

/// A float for each lane of `Ints`.
struct Reals {
    std::array<Floats, part_count> parts;

    Reals() = default;

    HWY_INLINE Reals(float value) {
        for (Floats& part : parts) part = floats(value);
    }

    HWY_INLINE explicit Reals(Naturals value) {
        const WideWords words = widen(value);
        for (int p = 0; p < part_count; ++p)
            parts[p] = hn::ConvertTo(FloatTag(), hn::BitCast(SignedWordTag(), words[p]));
    }

    HWY_INLINE explicit Reals(Ints value) : Reals(as_naturals(value ^ ints(0x8000))) {
        for (Floats& part : parts) part = part - floats(0x8000);
    }
};

HWY_INLINE Reals operator+(Reals a, const Reals& b) {
    for (int p = 0; p < part_count; ++p) a.parts[p] = a.parts[p] + b.parts[p];
    return a;
}

HWY_INLINE Reals operator-(Reals a, const Reals& b) {
    for (int p = 0; p < part_count; ++p) a.parts[p] = a.parts[p] - b.parts[p];
    return a;
}

HWY_INLINE Reals operator*(Reals a, const Reals& b) {
    for (int p = 0; p < part_count; ++p) a.parts[p] = a.parts[p] * b.parts[p];
    return a;
}

HWY_INLINE Reals operator/(Reals a, const Reals& b) {
    for (int p = 0; p < part_count; ++p) a.parts[p] = a.parts[p] / b.parts[p];
    return a;
}

HWY_INLINE Reals max(Reals a, const Reals& b) {
    for (int p = 0; p < part_count; ++p) a.parts[p] = hn::Max(a.parts[p], b.parts[p]);
    return a;
}

HWY_INLINE Reals min(Reals a, const Reals& b) {
    for (int p = 0; p < part_count; ++p) a.parts[p] = hn::Min(a.parts[p], b.parts[p]);
    return a;
}

HWY_INLINE Mask operator<(const Reals& a, const Reals& b) {
    WideWords words;
    for (int p = 0; p < part_count; ++p)
        words[p] = hn::BitCast(WordTag(), hn::VecFromMask(FloatTag(), a.parts[p] < b.parts[p]));
    return hn::MaskFromVec(low_halves(words));
}

/// Adding 1.5 * 2^23 leaves the nearest integer in a float's low bits. Highway's own conversions round and saturate
/// differently from target to target.
HWY_INLINE Ints nearest(const Reals& value) {
    WideWords words;
    for (int p = 0; p < part_count; ++p) words[p] = hn::BitCast(WordTag(), value.parts[p] + floats(0x1.8p23F));
    return low_halves(words);
}

} // namespace smelt::texture::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
