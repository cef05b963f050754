// Unpacks a stream's columns eight at a time with AVX2, which can shift each lane by a count of its own.

#include "avx2.hpp"
#include "stream_place.hpp"

#ifdef SMELT_AVX2

#include <immintrin.h>

namespace smelt::runtime {
namespace {

using Words8 = std::uint32_t __attribute__((vector_size(32)));
using Floats8 = float __attribute__((vector_size(32)));

SMELT_AVX2 SMELT_INLINE __m256i raw(Words8 words) {
    return reinterpret_cast<__m256i>(words);
}
SMELT_AVX2 SMELT_INLINE Words8 words_of(__m256i bits) {
    return reinterpret_cast<Words8>(bits);
}

SMELT_AVX2 SMELT_INLINE Words8 load_words(const std::uint8_t* bytes) {
    return words_of(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(bytes)));
}

/// As signed numbers.
SMELT_AVX2 SMELT_INLINE Floats8 to_floats(Words8 words) {
    return _mm256_cvtepi32_ps(raw(words));
}
SMELT_AVX2 SMELT_INLINE Words8 to_nearest_words(Floats8 floats) {
    return words_of(_mm256_cvtps_epi32(floats));
}

/// Gives each lane the sum of itself and those before it.
SMELT_AVX2 SMELT_INLINE Words8 running_sum(Words8 words) {
    words += words_of(_mm256_slli_si256(raw(words), 4));
    words += words_of(_mm256_slli_si256(raw(words), 8));
    const __m256i half_sums = _mm256_shuffle_epi32(raw(words), 0xff);
    return words + words_of(_mm256_permute2x128_si256(half_sums, half_sums, 0x08));
}

/// Picks eight keys out of a row. They lie side by side within one vector's bytes, and each four within half of one.
class KeyPicker {
public:
    SMELT_AVX2 SMELT_INLINE KeyPicker(Words8 positions, Words8 ranges) : masks_(ranges - 1), shifts_(positions & 7) {
        const Words8 first_words = words_of(_mm256_shuffle_epi32(raw(positions), 0)) >> 5;
        const Words8 first_bytes = (positions >> 3) - (first_words << 2);
        const Words8 to_all_bytes{0, 0x04040404, 0x08080808, 0x0c0c0c0c, 0, 0x04040404, 0x08080808, 0x0c0c0c0c};
        words_ = first_words + Words8{0, 1, 2, 3, 0, 1, 2, 3};
        bytes_ = words_of(_mm256_shuffle_epi8(raw(first_bytes), raw(to_all_bytes))) + 0x03020100;
    }

    SMELT_AVX2 SMELT_INLINE Words8 read(const std::uint8_t* row) const {
        const __m256i halves = _mm256_permutevar8x32_epi32(raw(load_words(row)), raw(words_));
        return words_of(_mm256_shuffle_epi8(halves, raw(bytes_))) >> shifts_ & masks_;
    }

private:
    Words8 masks_, shifts_, words_, bytes_;
};

/// `ends` are where the keys end, in bits from the place.
SMELT_AVX2 SMELT_INLINE void predict(const StreamPlace& place, Words8 widths, Words8 ends, Floats8* counts) {
    const Words8 ranges = 1U << widths;
    const KeyPicker keys(ends - widths + place.key_bit % 8, ranges);
    const std::size_t start = place.key_bit / 8;
    const Words8 second = keys.read(place.rows[1] + start);
    const Floats8 first = to_floats(keys.read(place.rows[0] + start) - second);
    const Floats8 third = to_floats(keys.read(place.rows[2] + start) - second);
    const Floats8 fourth = to_floats(keys.read(place.rows[3] + start) - second);
    const Floats8 base = to_floats(second - (ranges >> 1));
#pragma GCC unroll 2
    for (int which = 0; which < 2; ++which) {
        const float* weights = place.weights[which].of_key;
        const Words8 sum = to_nearest_words(first * weights[0]) + to_nearest_words(third * weights[1]) +
                           to_nearest_words(fourth * weights[2]) + KeyLayout::one / 2;
        counts[which] = base + to_floats(words_of(_mm256_srai_epi32(raw(sum), KeyLayout::fraction_bits)));
    }
}

SMELT_AVX2 SMELT_INLINE Words8 residual_widths(const StreamPlace& place) {
    const Words8 codes = load<std::uint32_t>(place.widths) >> Words8{0, 4, 8, 12, 16, 20, 24, 28} & 15;
    return codes + (reinterpret_cast<Words8>(codes == widest_code) & (widest_field - widest_code));
}

/// A column's two residuals lie within 64 bits. Gathering them takes longer than this on most CPUs.
SMELT_AVX2 SMELT_INLINE __m256i load_runs(const std::uint8_t* bytes, const volatile std::uint32_t* offsets) {
    const auto run = [&](int lane) { return load<long long>(bytes + offsets[lane]); };
    return _mm256_setr_epi64x(run(0), run(1), run(4), run(5));
}

SMELT_AVX2 SMELT_INLINE void add_residuals(const StreamPlace& place, Words8 widths, Words8 ends, Floats8* counts) {
    const Words8 ranges = 1U << widths;
    const Words8 positions = place.residual_bit + (ends - widths) * static_cast<std::uint32_t>(place.residual_count) +
                             widths * static_cast<std::uint32_t>(place.first_residual);
    std::uint32_t offsets[8];
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(offsets), raw(positions >> 3));
    const __m256i low = load_runs(place.residuals, offsets), high = load_runs(place.residuals, offsets + 2);
    const __m256i zero = _mm256_setzero_si256();
#pragma GCC unroll 2
    for (int which = 0; which < 2; ++which) {
        const __m256i shifts = raw(which == 0 ? positions & 7 : (positions & 7) + widths);
        const __m256 fields = _mm256_shuffle_ps(
            _mm256_castsi256_ps(_mm256_srlv_epi64(low, _mm256_unpacklo_epi32(shifts, zero))),
            _mm256_castsi256_ps(_mm256_srlv_epi64(high, _mm256_unpackhi_epi32(shifts, zero))), _MM_SHUFFLE(2, 0, 2, 0));
        const Words8 residuals = (reinterpret_cast<Words8>(fields) & (ranges - 1)) - (ranges >> 1);
        counts[which] += to_floats(residuals) * place.has_residual[which];
    }
}

SMELT_AVX2 SMELT_INLINE void scatter(Words8 headers, const Floats8* counts, std::uint32_t first, Batch& batch) {
    const auto steps =
        reinterpret_cast<Floats8>(((headers >> ColumnHeader::level_shift & coarsest_level) + level_bias) << 21);
    const Words8 wanted = (headers & ColumnHeader::slot_mask) - first;
    // Volatile, because loading a lane is quicker than extracting it.
    const volatile Words8 slots = words_of(_mm256_min_epu32(raw(wanted), _mm256_set1_epi32(Batch::nowhere)));
    const volatile Floats8 from = counts[0] * steps, to = counts[1] * steps;
    // Backwards, since the columns that fill up the last group repeat the slot before them.
#pragma GCC unroll 8
    for (int lane = 7; lane >= 0; --lane) {
        const std::uint32_t slot = slots[lane];
        batch.from[slot] = from[lane], batch.to[slot] = to[lane];
    }
}

SMELT_AVX2 void read_eights(StreamPlace& __restrict place, std::uint32_t first, std::uint32_t count,
                            Batch& __restrict batch) {
    constexpr std::ptrdiff_t size = sizeof(Words8), last_header = size - sizeof(ColumnHeader);
    for (; place.end - place.headers >= size; place.headers += size, place.widths += 4) {
        if (load<ColumnHeader>(place.headers + last_header).slot() >= first + count) return;
        const Words8 headers = load_words(place.headers);
        const Words8 key_widths = headers >> ColumnHeader::width_shift, widths = residual_widths(place);
        // Both sums fit in 16 bits.
        const Words8 ends = running_sum(key_widths | widths << 16);
        Floats8 counts[2];
        predict(place, key_widths, ends & 0xffff, counts);
        add_residuals(place, widths, ends >> 16, counts);
        scatter(headers, counts, first, batch);
        place.key_bit += ends[7] & 0xffff;
        place.residual_bit += (ends[7] >> 16) * static_cast<std::uint32_t>(place.residual_count);
    }
}

} // namespace

void read_columns_by_eights(StreamPlace& place, std::uint32_t first, std::uint32_t count, Batch& batch) {
    if (place.bytes_after_rows >= sizeof(Words8) && has_avx2()) read_eights(place, first, count, batch);
}

} // namespace smelt::runtime

#else

void smelt::runtime::read_columns_by_eights(StreamPlace&, std::uint32_t, std::uint32_t, Batch&) {}

#endif
