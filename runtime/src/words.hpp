#pragma once

// Four 32-bit integers at once, beside the floats of lanes.hpp.
//
// `running_sum` gives each lane the sum of those before it, and `total` gives all lanes the sum of all four.
// `join_planes` makes twelve signed numbers from their first, second and third highest bytes, loading 16 of each.

#include "lanes.hpp"
#include "load.hpp"

namespace smelt::runtime {

// clang-format off
#if defined(SMELT_SSE2)

struct Words {
    __m128i all;

    static Words of(int value) { return {_mm_set1_epi32(value)}; }
    static Words of(int a, int b, int c, int d) { return {_mm_setr_epi32(a, b, c, d)}; }
    static Words load(const void* from) { return {_mm_loadu_si128(static_cast<const __m128i*>(from))}; }
    void store(std::uint32_t* to) const { _mm_storeu_si128(reinterpret_cast<__m128i*>(to), all); }
};

inline Words operator+(Words a, Words b) { return {_mm_add_epi32(a.all, b.all)}; }
inline Words operator-(Words a, Words b) { return {_mm_sub_epi32(a.all, b.all)}; }
inline Words operator&(Words a, Words b) { return {_mm_and_si128(a.all, b.all)}; }
inline Words operator<<(Words a, int bits) { return {_mm_slli_epi32(a.all, bits)}; }
inline Words operator>>(Words a, int bits) { return {_mm_srai_epi32(a.all, bits)}; }
inline Lanes to_floats(Words a) { return {_mm_cvtepi32_ps(a.all)}; }
inline Lanes as_floats(Words a) { return {_mm_castsi128_ps(a.all)}; }
inline Words to_nearest_words(Lanes a) { return {_mm_cvtps_epi32(a.all)}; }
inline Words running_sum(Words a, Words& total) {
    const Words pairs = a + Words{_mm_slli_si128(a.all, 4)}, sums = pairs + Words{_mm_slli_si128(pairs.all, 8)};
    total = {_mm_shuffle_epi32(sums.all, 0xff)};
    return sums - a;
}
inline void join_planes(const std::uint8_t* const* planes, Words& x, Words& y, Words& z) {
    const __m128i high = Words::load(planes[0]).all, middle = Words::load(planes[1]).all;
    const __m128i low = Words::load(planes[2]).all, zero = _mm_setzero_si128();
    const __m128i top = _mm_unpacklo_epi8(middle, high), bottom = _mm_unpacklo_epi8(zero, low);
    x = {_mm_unpacklo_epi16(bottom, top)};
    y = {_mm_unpackhi_epi16(bottom, top)};
    z = {_mm_unpacklo_epi16(_mm_unpackhi_epi8(zero, low), _mm_unpackhi_epi8(middle, high))};
}

#elif defined(SMELT_NEON)

struct Words {
    int32x4_t all;

    static Words of(int value) { return {vdupq_n_s32(value)}; }
    static Words of(int a, int b, int c, int d) {
        return {vsetq_lane_s32(d, vsetq_lane_s32(c, vsetq_lane_s32(b, vdupq_n_s32(a), 1), 2), 3)};
    }
    static Words load(const void* from) { return {vreinterpretq_s32_u8(vld1q_u8(static_cast<const std::uint8_t*>(from)))}; }
    void store(std::uint32_t* to) const { vst1q_u32(to, vreinterpretq_u32_s32(all)); }
};

inline Words operator+(Words a, Words b) { return {vaddq_s32(a.all, b.all)}; }
inline Words operator-(Words a, Words b) { return {vsubq_s32(a.all, b.all)}; }
inline Words operator&(Words a, Words b) { return {vandq_s32(a.all, b.all)}; }
inline Words operator<<(Words a, int bits) { return {vshlq_s32(a.all, vdupq_n_s32(bits))}; }
inline Words operator>>(Words a, int bits) { return a << -bits; }
inline Lanes to_floats(Words a) { return {vcvtq_f32_s32(a.all)}; }
inline Lanes as_floats(Words a) { return {vreinterpretq_f32_s32(a.all)}; }
inline Words to_nearest_words(Lanes a) { return {vcvtnq_s32_f32(a.all)}; }
inline Words running_sum(Words a, Words& total) {
    const int32x4_t zero = vdupq_n_s32(0);
    const Words pairs = a + Words{vextq_s32(zero, a.all, 3)}, sums = pairs + Words{vextq_s32(zero, pairs.all, 2)};
    total = {vdupq_laneq_s32(sums.all, 3)};
    return sums - a;
}
inline void join_planes(const std::uint8_t* const* planes, Words& x, Words& y, Words& z) {
    const uint8x16x2_t top = vzipq_u8(vld1q_u8(planes[1]), vld1q_u8(planes[0]));
    const uint8x16x2_t bottom = vzipq_u8(vdupq_n_u8(0), vld1q_u8(planes[2]));
    const auto join = [&](int i, int half) {
        const uint16x8x2_t words = vzipq_u16(vreinterpretq_u16_u8(bottom.val[i]), vreinterpretq_u16_u8(top.val[i]));
        return Words{vreinterpretq_s32_u16(words.val[half])};
    };
    x = join(0, 0), y = join(0, 1), z = join(1, 0);
}

#else

struct Words {
    std::uint32_t all[4];

    template <typename Make>
    static Words each(const Make& make) {
        const auto word = [&](int i) { return static_cast<std::uint32_t>(make(i)); };
        return {{word(0), word(1), word(2), word(3)}};
    }
    static Words of(int value) { return of(value, value, value, value); }
    static Words of(int a, int b, int c, int d) { const int four[4]{a, b, c, d}; return load(four); }
    static Words load(const void* from) { return runtime::load<Words>(static_cast<const std::uint8_t*>(from)); }
    void store(std::uint32_t* to) const { std::memcpy(to, all, sizeof all); }
    std::int32_t at(int i) const { return static_cast<std::int32_t>(all[i]); }
};

inline Words operator+(Words a, Words b) { return Words::each([&](int i) { return a.all[i] + b.all[i]; }); }
inline Words operator-(Words a, Words b) { return Words::each([&](int i) { return a.all[i] - b.all[i]; }); }
inline Words operator&(Words a, Words b) { return Words::each([&](int i) { return a.all[i] & b.all[i]; }); }
inline Words operator<<(Words a, int bits) { return Words::each([&](int i) { return a.all[i] << bits; }); }
inline Words operator>>(Words a, int bits) { return Words::each([&](int i) { return a.at(i) >> bits; }); }
inline Lanes to_floats(Words a) { return Lanes::each([&](int i) { return static_cast<float>(a.at(i)); }); }
inline Lanes as_floats(Words a) { return load<Lanes>(reinterpret_cast<const std::uint8_t*>(a.all)); }
inline Words to_nearest_words(Lanes a) { return Words::each([&](int i) { return std::llrint(a.all[i]); }); }
inline Words running_sum(Words a, Words& total) {
    const Words sums{{0, a.all[0], a.all[0] + a.all[1], a.all[0] + a.all[1] + a.all[2]}};
    total = Words::each([&](int) { return sums.all[3] + a.all[3]; });
    return sums;
}
inline void join_planes(const std::uint8_t* const* planes, Words& x, Words& y, Words& z) {
    const auto four = [&](int first) {
        const auto byte = [&](int plane, int i) -> std::uint32_t { return planes[plane][first + i]; };
        return Words::each([&](int i) { return byte(0, i) << 24 | byte(1, i) << 16 | byte(2, i) << 8; });
    };
    x = four(0), y = four(4), z = four(8);
}

#endif
// clang-format on

} // namespace smelt::runtime
