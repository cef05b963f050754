#pragma once

#include "texture/codec/rdo/kernels.hpp"
#include "texture/codec/rdo/packer_model.hpp"

#include <optional>
#include <vector>

namespace smelt::texture::rdo {

/// The tails of the BC1 blocks so far, shelved by their coarse shape.
class Patterns {
public:
    Patterns();

    struct Suggestion {
        std::uint32_t indices;
        /// The error that they leave along the block's line, plus the worth of their bits.
        float cost;
    };

    static constexpr int most_suggestions = 4;
    using Suggestions = std::array<Suggestion, most_suggestions>;

    /// The tails that best follow the texels along `lines`, best first. Missing ones have an infinite cost.
    Suggestions suggest(const Texels& texels, const Lines& lines, const ChannelWeights& weights, float error_per_bit,
                        const Kernels& kernels, int next) const;

    void append(std::uint32_t indices, int block);

private:
    struct Shelf {
        PatternShelf patterns;
        std::array<std::uint32_t, PatternShelf::capacity> indices{};
        std::array<int, PatternShelf::capacity> last_blocks{};
        int added = 0;
    };

    std::vector<Shelf> shelves_;
};

/// The four-colour BC1 block with these indices that comes nearest to the texels, if its ends fall in that order.
std::optional<Bits> fit_bc1_ends(const Texels& texels, std::uint32_t indices);

} // namespace smelt::texture::rdo
