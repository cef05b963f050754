#pragma once

#include "texture/codec/rdo/budget.hpp"
#include "texture/codec/rdo/packer_model.hpp"
#include "texture/codec/rdo/palettes.hpp"

namespace smelt::texture::rdo {

/// What all of an image's runs share.
struct Job : Source {
    int block_bytes;
    ChannelWeights weights;
    Kernels kernels;
};

Errors errors_of(const Job& job, const Texels& texels, Bits block);

/// Rewrites a run of blocks, one after another, and never overdraws its budget.
class Search {
public:
    Search(const Job& job, std::span<std::uint8_t> blocks, const Budget& budget);

    /// Makes the next block whatever has the least sum of visible error and the worth of its bits. `tolerance` is the
    /// share of the going rate that it pays for a bit, and its error counts `copies` times. `single_line` is another
    /// BC7 encoding to start from, or zero.
    void choose(const Texels& texels, float tolerance, int copies, Bits single_line);

    /// Makes the next block this one, at no charge.
    void accept(Bits block);

    /// As it stands now.
    Bits block(int number) const { return model_.block(number); }

private:
    void append(Bits block);

    const Job& job_;
    std::span<std::uint8_t> blocks_;
    Budget budget_;
    PackerModel model_;
    Palettes palettes_;
};

} // namespace smelt::texture::rdo
