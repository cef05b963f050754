// What the ETC2 and EAC kernels share.
#if defined(SMELT_ETC_COMMON) == defined(HWY_TARGET_TOGGLE)
#ifdef SMELT_ETC_COMMON
#undef SMELT_ETC_COMMON
#else
#define SMELT_ETC_COMMON
#endif

#include "texture/codec/etc/kernels.hpp"
#include "texture/codec/kernels/blocks_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace smelt::texture::HWY_NAMESPACE::etc {

/// Errors saturate here.
HWY_INLINE Naturals worst_error() {
    return as_naturals(ints(-1));
}

HWY_INLINE Naturals no_error() {
    return as_naturals(ints(0));
}

/// Lowers `least` to `error`, and tells where that changed it.
HWY_INLINE Mask improves(Naturals& least, Naturals error) {
    const Mask better = less(error, least);
    least = hn::Min(least, error);
    return better;
}

/// `error` where the mask is set, and the worst elsewhere.
HWY_INLINE Naturals only_if(Mask valid, Naturals error) {
    return error | as_naturals(hn::VecFromMask(IntTag(), hn::Not(valid)));
}

HWY_INLINE void swap_where(Mask mask, Ints& a, Ints& b) {
    const Ints old = a;
    replace(mask, a, b);
    replace(mask, b, old);
}

/// Where the mask is set, -1.
HWY_INLINE Ints all_ones(Mask mask) {
    return hn::VecFromMask(IntTag(), mask);
}

/// A constant from -1 to nearly 1, for `scale`.
HWY_INLINE Ints fraction(float value) {
    return ints(static_cast<int>(value * 32768));
}

HWY_INLINE Ints entry(const ByteTable& table, Ints index) {
#if HWY_TARGET == HWY_SCALAR
    return ints(table[hn::GetLane(index)]);
#else
    const hn::ScalableTag<std::uint8_t> bytes;
    return hn::TableLookupBytes(hn::LoadDup128(bytes, table.data()), index) & ints(255);
#endif
}

/// `count` bits of `value`, from bit `lowest` up, moved to bit `to`.
HWY_INLINE Ints field(Ints value, int lowest, int count, int to) {
    return shift_left(shift_right(value, lowest) & ints((1 << count) - 1), to);
}

/// Its pieces are the block's bits, sixteen at a time from the highest.
using Encoding = Candidate<64>;

HWY_INLINE void store_encoding(const Encoding& encoding, int first, Encoded& out) {
    Packed<64> big_endian = encoding.packed;
    for (Ints& word : big_endian) word = shift_left(word, 8) | shift_right(word, 8);
    store_blocks(big_endian, first, out);
    for (int p = 0; p < part_count; ++p)
        hn::StoreU(encoding.error.parts[p], FloatTag(), &out.errors[first + p * blocks_per_part]);
}

} // namespace smelt::texture::HWY_NAMESPACE::etc
HWY_AFTER_NAMESPACE();

#endif
