#include "checksum.hpp"

#include "load.hpp"

#include <smelt_formats.h>

namespace smelt::runtime {
namespace {

using Word = std::uint64_t;

constexpr Word prime1 = 0x9E3779B185EBCA87, prime2 = 0xC2B2AE3D27D4EB4F, prime3 = 0x165667B19E3779F9,
               prime4 = 0x85EBCA77C2B2AE63, prime5 = 0x27D4EB2F165667C5;
constexpr std::size_t stripe_size = 32;

constexpr Word rotate(Word word, int bits) {
    return word << bits | word >> (64 - bits);
}

constexpr Word absorb(Word lane, Word input) {
    return rotate(lane + input * prime2, 31) * prime1;
}

constexpr Word merge(Word hash, Word lane) {
    return (hash ^ absorb(0, lane)) * prime1 + prime4;
}

Word hash_stripes(const std::uint8_t* at, std::size_t count, Word seed) {
    Word a = seed + prime1 + prime2, b = seed + prime2, c = seed, d = seed - prime1;
    for (; count > 0; --count, at += stripe_size) {
        a = absorb(a, load<Word>(at));
        b = absorb(b, load<Word>(at + 8));
        c = absorb(c, load<Word>(at + 16));
        d = absorb(d, load<Word>(at + 24));
    }
    const Word sum = rotate(a, 1) + rotate(b, 7) + rotate(c, 12) + rotate(d, 18);
    return merge(merge(merge(merge(sum, a), b), c), d);
}

} // namespace

std::uint64_t checksum(const void* bytes, std::size_t size, std::uint64_t seed) {
    const auto* start = static_cast<const std::uint8_t*>(bytes);
    Word hash = (size < stripe_size ? seed + prime5 : hash_stripes(start, size / stripe_size, seed)) + size;
    std::size_t at = size - size % stripe_size;
    for (; at + 8 <= size; at += 8) hash = rotate(hash ^ absorb(0, load<Word>(start + at)), 27) * prime1 + prime4;
    for (; at + 4 <= size; at += 4)
        hash = rotate(hash ^ load<std::uint32_t>(start + at) * prime1, 23) * prime2 + prime3;
    for (; at < size; ++at) hash = rotate(hash ^ start[at] * prime5, 11) * prime1;

    hash = (hash ^ hash >> 33) * prime2;
    hash = (hash ^ hash >> 29) * prime3;
    return hash ^ hash >> 32;
}

std::uint32_t checksum_of_clips(const std::uint8_t* file, std::size_t size) {
    constexpr std::size_t first = offsetof(SmeltClipFile, clip);
    return static_cast<std::uint32_t>(checksum(file + first, size - first));
}

} // namespace smelt::runtime
