#pragma once

// Four floats at once: SSE2 on x86-64, NEON on AArch64, and plain loops elsewhere or with SMELT_NO_SIMD. Every
// operation is one that IEEE 754 defines exactly, so all three give the same results.

#include <cmath>
#include <cstdint>

#if !defined(SMELT_NO_SIMD) && (defined(__SSE2__) || defined(_M_X64))
#define SMELT_SSE2
#include <emmintrin.h>
#elif !defined(SMELT_NO_SIMD) && (defined(__aarch64__) || defined(_M_ARM64))
#define SMELT_NEON
#include <arm_neon.h>
#endif

// Wide values pass through memory unless what takes them is inlined.
#ifdef _MSC_VER
#define SMELT_INLINE __forceinline
#else
#define SMELT_INLINE inline __attribute__((always_inline))
#endif

namespace smelt::runtime {

// clang-format off
#if defined(SMELT_SSE2)

struct Lanes {
    __m128 all;

    static Lanes of(float value) { return {_mm_set1_ps(value)}; }
    static Lanes load(const float* from) { return {_mm_loadu_ps(from)}; }
    void store(float* to) const { _mm_storeu_ps(to, all); }
};

inline Lanes operator+(Lanes a, Lanes b) { return {_mm_add_ps(a.all, b.all)}; }
inline Lanes operator-(Lanes a, Lanes b) { return {_mm_sub_ps(a.all, b.all)}; }
inline Lanes operator*(Lanes a, Lanes b) { return {_mm_mul_ps(a.all, b.all)}; }
inline Lanes operator/(Lanes a, Lanes b) { return {_mm_div_ps(a.all, b.all)}; }
inline Lanes sqrt(Lanes a) { return {_mm_sqrt_ps(a.all)}; }
inline Lanes max(Lanes a, Lanes b) { return {_mm_max_ps(a.all, b.all)}; }
inline Lanes round_to_even(Lanes a) { return {_mm_cvtepi32_ps(_mm_cvtps_epi32(a.all))}; }
inline Lanes times_sign_of(Lanes a, Lanes b) { return {_mm_xor_ps(a.all, _mm_and_ps(b.all, _mm_set1_ps(-0.0F)))}; }
inline bool all_at_most(Lanes a, Lanes b) { return _mm_movemask_ps(_mm_cmple_ps(a.all, b.all)) == 15; }
inline void transpose(Lanes& a, Lanes& b, Lanes& c, Lanes& d) { _MM_TRANSPOSE4_PS(a.all, b.all, c.all, d.all); }

#elif defined(SMELT_NEON)

struct Lanes {
    float32x4_t all;

    static Lanes of(float value) { return {vdupq_n_f32(value)}; }
    static Lanes load(const float* from) { return {vld1q_f32(from)}; }
    void store(float* to) const { vst1q_f32(to, all); }
};

inline Lanes operator+(Lanes a, Lanes b) { return {vaddq_f32(a.all, b.all)}; }
inline Lanes operator-(Lanes a, Lanes b) { return {vsubq_f32(a.all, b.all)}; }
inline Lanes operator*(Lanes a, Lanes b) { return {vmulq_f32(a.all, b.all)}; }
inline Lanes operator/(Lanes a, Lanes b) { return {vdivq_f32(a.all, b.all)}; }
inline Lanes sqrt(Lanes a) { return {vsqrtq_f32(a.all)}; }
inline Lanes max(Lanes a, Lanes b) { return {vmaxq_f32(a.all, b.all)}; }
inline Lanes round_to_even(Lanes a) { return {vrndnq_f32(a.all)}; }
inline Lanes times_sign_of(Lanes a, Lanes b) {
    const uint32x4_t sign = vandq_u32(vreinterpretq_u32_f32(b.all), vdupq_n_u32(0x80000000));
    return {vreinterpretq_f32_u32(veorq_u32(vreinterpretq_u32_f32(a.all), sign))};
}
inline bool all_at_most(Lanes a, Lanes b) { return vminvq_u32(vcleq_f32(a.all, b.all)) != 0; }
inline void transpose(Lanes& a, Lanes& b, Lanes& c, Lanes& d) {
    const float32x4x2_t ac = vzipq_f32(a.all, c.all), bd = vzipq_f32(b.all, d.all);
    const float32x4x2_t low = vzipq_f32(ac.val[0], bd.val[0]), high = vzipq_f32(ac.val[1], bd.val[1]);
    a = {low.val[0]}, b = {low.val[1]}, c = {high.val[0]}, d = {high.val[1]};
}

#else

struct Lanes {
    float all[4];

    template <typename Make>
    static Lanes each(const Make& make) { return {{make(0), make(1), make(2), make(3)}}; }
    static Lanes of(float value) { return {{value, value, value, value}}; }
    static Lanes load(const float* from) { return {{from[0], from[1], from[2], from[3]}}; }
    void store(float* to) const { for (int i = 0; i < 4; ++i) to[i] = all[i]; }
};

inline Lanes operator+(Lanes a, Lanes b) { return Lanes::each([&](int i) { return a.all[i] + b.all[i]; }); }
inline Lanes operator-(Lanes a, Lanes b) { return Lanes::each([&](int i) { return a.all[i] - b.all[i]; }); }
inline Lanes operator*(Lanes a, Lanes b) { return Lanes::each([&](int i) { return a.all[i] * b.all[i]; }); }
inline Lanes operator/(Lanes a, Lanes b) { return Lanes::each([&](int i) { return a.all[i] / b.all[i]; }); }
inline Lanes sqrt(Lanes a) { return Lanes::each([&](int i) { return std::sqrt(a.all[i]); }); }
inline Lanes max(Lanes a, Lanes b) {
    return Lanes::each([&](int i) { return a.all[i] > b.all[i] ? a.all[i] : b.all[i]; });
}
inline Lanes round_to_even(Lanes a) { return Lanes::each([&](int i) { return std::nearbyint(a.all[i]); }); }
inline Lanes times_sign_of(Lanes a, Lanes b) {
    return Lanes::each([&](int i) { return std::signbit(b.all[i]) ? -a.all[i] : a.all[i]; });
}
inline bool all_at_most(Lanes a, Lanes b) {
    return a.all[0] <= b.all[0] && a.all[1] <= b.all[1] && a.all[2] <= b.all[2] && a.all[3] <= b.all[3];
}
inline void transpose(Lanes& a, Lanes& b, Lanes& c, Lanes& d) {
    const Lanes rows[4]{a, b, c, d};
    const auto column = [&](int which) { return Lanes::each([&](int i) { return rows[i].all[which]; }); };
    a = column(0), b = column(1), c = column(2), d = column(3);
}

#endif
// clang-format on

inline Lanes lerp(Lanes from, Lanes to, Lanes fraction) {
    return from + (to - from) * fraction;
}

} // namespace smelt::runtime
