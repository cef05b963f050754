// The facts of unsigned BC6H, as the Khronos Data Format Specification gives them under BPTC. Its partitions and
// anchors are the first 32 of BC7's.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace smelt::texture::bc6h {

inline constexpr int block_bytes = 16;
inline constexpr int partition_bits = 5;
inline constexpr int partition_count = 1 << partition_bits;

constexpr int index_bits(int regions) {
    return regions == 1 ? 4 : 3;
}

/// Adjacent bits of one channel of one end.
struct Run {
    std::uint8_t end;
    std::uint8_t channel;
    std::uint8_t first_bit;
    std::uint8_t width;
};

/// The order in which a mode scatters the bits of its ends.
class Layout {
public:
    /// From text in which "g2:0-3" stands for bits 0 to 3 of the third end's green. Some ranges run backwards.
    consteval Layout(const char* text) {
        while (*text) {
            const auto channel = static_cast<std::uint8_t>(std::string_view("rgb").find(*text++));
            const std::uint8_t end = take_number(text);
            std::uint8_t first = take_number(text);
            const std::uint8_t last = text[-1] == '-' ? take_number(text) : first;
            for (; first > last; --first) runs_[count_++] = {end, channel, first, 1};
            runs_[count_++] = {end, channel, first, static_cast<std::uint8_t>(last - first + 1)};
        }
    }

    constexpr std::span<const Run> runs() const { return {runs_.data(), count_}; }

private:
    /// Also takes the character that ends it.
    static consteval std::uint8_t take_number(const char*& text) {
        int number = 0;
        while (*text >= '0' && *text <= '9') number = 10 * number + (*text++ - '0');
        if (*text) ++text;
        return static_cast<std::uint8_t>(number);
    }

    std::array<Run, 24> runs_{};
    std::size_t count_ = 0;
};

/// A block is its mode's tag, two ends for each region, a partition if it has two regions, and sixteen indices.
struct Mode {
    int tag;
    int regions;
    /// The precision of every end, and the width of the first: the base.
    int end_bits;
    /// The widths of the other ends. Where less than `end_bits`, they hold signed differences from the base.
    std::array<int, 3> other_bits;
    Layout layout;

    constexpr int tag_bits() const { return tag < 2 ? 2 : 5; }
    constexpr bool has_differences() const { return other_bits[0] < end_bits; }
};

// clang-format off
inline constexpr std::array<Mode, 14> modes{{
    {15, 1, 16, {4, 4, 4},    "r0:0-9 g0:0-9 b0:0-9 r1:0-3 r0:15-10 g1:0-3 g0:15-10 b1:0-3 b0:15-10"},
    {11, 1, 12, {8, 8, 8},    "r0:0-9 g0:0-9 b0:0-9 r1:0-7 r0:11-10 g1:0-7 g0:11-10 b1:0-7 b0:11-10"},
    { 7, 1, 11, {9, 9, 9},    "r0:0-9 g0:0-9 b0:0-9 r1:0-8 r0:10 g1:0-8 g0:10 b1:0-8 b0:10"},
    { 3, 1, 10, {10, 10, 10}, "r0:0-9 g0:0-9 b0:0-9 r1:0-9 g1:0-9 b1:0-9"},
    { 2, 2, 11, {5, 4, 4},    "r0:0-9 g0:0-9 b0:0-9 r1:0-4 r0:10 g2:0-3 g1:0-3 g0:10 b3:0 g3:0-3 "
                              "b1:0-3 b0:10 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3"},
    { 6, 2, 11, {4, 5, 4},    "r0:0-9 g0:0-9 b0:0-9 r1:0-3 r0:10 g3:4 g2:0-3 g1:0-4 g0:10 g3:0-3 "
                              "b1:0-3 b0:10 b3:1 b2:0-3 r2:0-3 b3:0 b3:2 r3:0-3 g2:4 b3:3"},
    {10, 2, 11, {4, 4, 5},    "r0:0-9 g0:0-9 b0:0-9 r1:0-3 r0:10 b2:4 g2:0-3 g1:0-3 g0:10 b3:0 g3:0-3 "
                              "b1:0-4 b0:10 b2:0-3 r2:0-3 b3:1-2 r3:0-3 b3:4-3"},
    { 0, 2, 10, {5, 5, 5},    "g2:4 b2:4 b3:4 r0:0-9 g0:0-9 b0:0-9 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 "
                              "b1:0-4 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3"},
    {14, 2,  9, {5, 5, 5},    "r0:0-8 b2:4 g0:0-8 g2:4 b0:0-8 b3:4 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 "
                              "b1:0-4 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3"},
    {18, 2,  8, {6, 5, 5},    "r0:0-7 g3:4 b2:4 g0:0-7 b3:2 g2:4 b0:0-7 b3:3-4 r1:0-5 g2:0-3 g1:0-4 b3:0 g3:0-3 "
                              "b1:0-4 b3:1 b2:0-3 r2:0-5 r3:0-5"},
    {22, 2,  8, {5, 6, 5},    "r0:0-7 b3:0 b2:4 g0:0-7 g2:5-4 b0:0-7 g3:5 b3:4 r1:0-4 g3:4 g2:0-3 g1:0-5 g3:0-3 "
                              "b1:0-4 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3"},
    {26, 2,  8, {5, 5, 6},    "r0:0-7 b3:1 b2:4 g0:0-7 b2:5 g2:4 b0:0-7 b3:5-4 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 "
                              "b1:0-5 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3"},
    { 1, 2,  7, {6, 6, 6},    "g2:5 g3:4-5 r0:0-6 b3:0-1 b2:4 g0:0-6 b2:5 b3:2 g2:4 b0:0-6 b3:3 b3:5-4 "
                              "r1:0-5 g2:0-3 g1:0-5 g3:0-3 b1:0-5 b2:0-3 r2:0-5 r3:0-5"},
    {30, 2,  6, {6, 6, 6},    "r0:0-5 g3:4 b3:0-1 b2:4 g0:0-5 g2:5 b2:5 b3:2 g2:4 b0:0-5 g3:5 b3:3 b3:5-4 "
                              "r1:0-5 g2:0-3 g1:0-5 g3:0-3 b1:0-5 b2:0-3 r2:0-5 r3:0-5"},
}};
// clang-format on

/// Those with one region or with two, finest first.
constexpr std::span<const Mode> modes_with(int regions) {
    return regions == 1 ? std::span(modes).first(4) : std::span(modes).subspan(4);
}

} // namespace smelt::texture::bc6h
