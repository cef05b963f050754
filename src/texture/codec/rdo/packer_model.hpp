#pragma once

#include "base/bytes.hpp"
#include "texture/codec/rdo/block.hpp"

#include <bit>
#include <vector>

namespace smelt::texture::rdo {

/// Within 0.01 of the base-2 logarithm, and the same on every CPU.
inline float rough_log2(float value) {
    // A float's bits are its logarithm, but for a sag between powers of two.
    const auto bits = std::bit_cast<std::int32_t>(value);
    const float part = static_cast<float>(bits & 0x7fffff) * 0x1p-23F;
    return static_cast<float>((bits >> 23) - 127) + part + 0.346F * part * (1 - part);
}

/// Predicts what zstd pays for each block of a run of them, in bits. A block is a match, literals and another match,
/// any of which may be absent. Blocks are numbered from the start of the run.
class PackerModel {
public:
    /// The blocks may change until they are appended.
    PackerModel(ByteView blocks, int block_bytes);

    int next() const { return next_; }

    /// What `block` would cost as the next one.
    float price(Bits block) const { return parse(block).bits; }

    /// Takes the next block as it now stands.
    void append();

    /// What it costs the next block to start with a match from an earlier one.
    float head_price(int source) const {
        return match_is_open_ && source == repeated_source() ? longer_match_bits : tail_price(source);
    }

    /// What it costs to end with one.
    float tail_price(int source) const {
        return source == repeated_source() ? repeated_match_bits : match_prices_[next_ - source];
    }

    float literal_price(std::uint8_t byte) const { return literal_prices_[byte]; }

    /// The block that is cheapest to match, being as far back as the last match was.
    int repeated_source() const { return next_ - last_distance_; }

    Bits block(int number) const { return load_bits(&blocks_[std::size_t{1} * number * block_bytes_], block_bytes_); }

private:
    /// What a match costs that has a new offset (besides the offset's own bits), that repeats the last one, and that
    /// only makes the last match longer.
    static constexpr float new_match_bits = 7;
    static constexpr float repeated_match_bits = 8;
    static constexpr float longer_match_bits = 1.5F;

    struct Match {
        int source = 0;
        int length = 0;
        /// Against spelling the bytes out.
        float saved_bits = 0;
    };

    struct Parse {
        float bits;
        Match head;
        Match tail;
    };

    Parse parse(Bits block) const;
    std::size_t head_slot(Bits block) const;
    std::size_t tail_slot(Bits block) const;
    void update_literal_prices();

    ByteView blocks_;
    int block_bytes_;
    int next_ = 0;
    int last_distance_ = 1;
    /// The last match ran to the end of its block, so it can simply go on.
    bool match_is_open_ = false;
    /// By hash, the last block that had some first bytes, last bytes or whole contents.
    std::vector<std::uint16_t> last_with_head_;
    std::vector<std::uint16_t> last_with_tail_;
    std::vector<std::uint16_t> last_with_all_;
    /// By the distance in blocks.
    std::vector<float> match_prices_;
    std::array<float, 256> literal_counts_{};
    std::array<float, 256> literal_prices_{};
};

} // namespace smelt::texture::rdo
