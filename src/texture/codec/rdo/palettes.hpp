#pragma once

#include "texture/codec/rdo/kernels.hpp"

#include <vector>

namespace smelt::texture::rdo {

Palette make_palette(const Lines& lines, const ChannelWeights& weights);

/// The heads of the blocks so far, ready to be tried on another. Blocks are numbered from the start of their run.
class Palettes {
public:
    static constexpr int most_suggestions = 64;

    Palettes(const ChannelWeights& weights, int blocks, int blocks_across);

    struct Suggestions {
        std::array<const Palette*, most_suggestions> palettes;
        /// The last block to use each.
        std::array<int, most_suggestions> sources;
        int count = 0;
    };

    /// Distinct palettes that may suit the next block: that of `favourite`, those of its neighbours, and those of
    /// blocks that were of the same `kind`.
    Suggestions suggest(int kind, int favourite);

    /// Notes the next block.
    void append(const Lines& lines, const Levels& levels, int kind);

    /// Passes over the next block.
    void skip();

    /// Sorts blocks by mean colour and contrast.
    static int kind_of(const Character& character);

private:
    static constexpr int kind_bits = 11;
    static constexpr int kind_capacity = 24;

    struct Use {
        int last_block = -1;
        int suggested_for = -1;
    };

    /// The most recently used come first.
    struct Kind {
        std::array<std::uint16_t, kind_capacity> slots;
        int count = 0;
    };

    ChannelWeights weights_;
    int blocks_across_;
    /// A ring of slots, in which a new head replaces the oldest. A stale slot number only makes a poor suggestion.
    std::vector<Palette> palettes_;
    std::vector<Use> uses_;
    std::size_t added_ = 0;
    std::vector<std::uint16_t> slot_of_block_;
    std::vector<std::uint16_t> slot_of_hash_;
    std::vector<Kind> kinds_;
};

} // namespace smelt::texture::rdo
