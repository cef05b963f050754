#include "texture/codec/rdo/packer_model.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <numeric>

namespace smelt::texture::rdo {
namespace {

constexpr int shortest_match = 3;

/// Literals are priced afresh after this many blocks, when the older counts fade by a factor.
constexpr int repricing_interval = 128;
constexpr float fading = 0.97F;

/// The blocks as they first stand give a guess at the prices, which counts as this many literals.
constexpr float weight_of_guess = 4096;

/// zstd's Huffman codes are no longer.
constexpr float dearest_literal = 11;

constexpr int slot_bits = 15;

std::size_t slot_of(std::uint64_t key) {
    return key * 0x9e3779b97f4a7c15 >> (64 - slot_bits);
}

std::size_t whole_slot(Bits block) {
    return slot_of(static_cast<std::uint64_t>(block) ^ static_cast<std::uint64_t>(block >> 64) * 0xff51afd7ed558ccd);
}

int equal_first_bytes(Bits difference, int block_bytes) {
    const auto low = static_cast<std::uint64_t>(difference);
    const auto high = static_cast<std::uint64_t>(difference >> 64);
    return std::min((low ? std::countr_zero(low) : 64 + std::countr_zero(high)) / 8, block_bytes);
}

int equal_last_bytes(Bits difference, int block_bytes) {
    const auto low = static_cast<std::uint64_t>(difference);
    const auto high = static_cast<std::uint64_t>(difference >> 64);
    return (high ? std::countl_zero(high) : 64 + std::countl_zero(low)) / 8 - (16 - block_bytes);
}

} // namespace

PackerModel::PackerModel(ByteView blocks, int block_bytes)
    : blocks_(blocks), block_bytes_(block_bytes), last_with_head_(1 << slot_bits), last_with_tail_(1 << slot_bits),
      last_with_all_(1 << slot_bits), match_prices_(blocks.size() / block_bytes) {
    assert(blocks.size() / block_bytes <= 1 << 16);
    for (std::size_t distance = 1; distance < match_prices_.size(); ++distance) {
        match_prices_[distance] = new_match_bits + rough_log2(static_cast<float>(distance * block_bytes));
    }
    literal_counts_.fill(1);
    const float share = std::min(1.F, weight_of_guess / static_cast<float>(blocks.size()));
    for (const std::uint8_t byte : blocks) literal_counts_[byte] += share;
    update_literal_prices();
}

/// Of the bytes that lie in every head: four in BC1, and six in BC7.
std::size_t PackerModel::head_slot(Bits block) const {
    return slot_of(static_cast<std::uint64_t>(block) << (block_bytes_ == 8 ? 32 : 16));
}

std::size_t PackerModel::tail_slot(Bits block) const {
    return slot_of(static_cast<std::uint32_t>(block >> (8 * block_bytes_ - 32)));
}

PackerModel::Parse PackerModel::parse(Bits block) const {
    const auto bytes = std::bit_cast<std::array<std::uint8_t, 16>>(block);
    std::array<float, 17> literals_before;
    float literals = literals_before[0] = 0;
    for (int i = 0; i < block_bytes_; i += 2) {
        const float first = literal_prices_[bytes[i]];
        literals_before[i + 1] = literals + first;
        literals_before[i + 2] = literals += first + literal_prices_[bytes[i + 1]];
    }
    if (next_ == 0) return {literals};

    const auto head_match = [&](int source) {
        const int length = equal_first_bytes(block ^ this->block(source), block_bytes_);
        const int shortest = match_is_open_ && source == repeated_source() ? 1 : shortest_match;
        return length < shortest ? Match{} : Match{source, length, literals_before[length] - head_price(source)};
    };
    Match head;
    for (const int source :
         {repeated_source(), int{last_with_head_[head_slot(block)]}, int{last_with_all_[whole_slot(block)]}}) {
        if (const Match match = head_match(source); match.saved_bits > head.saved_bits) head = match;
    }
    Match tail;
    for (const int source : {repeated_source(), int{last_with_tail_[tail_slot(block)]}}) {
        const int length =
            std::min(equal_last_bytes(block ^ this->block(source), block_bytes_), block_bytes_ - head.length);
        if (length < shortest_match) continue;
        const float saved_bits = literals - literals_before[block_bytes_ - length] - tail_price(source);
        if (saved_bits > tail.saved_bits) tail = {source, length, saved_bits};
    }
    return {literals - head.saved_bits - tail.saved_bits, head, tail};
}

void PackerModel::append() {
    const Bits bits = block(next_);
    const auto [price, head, tail] = parse(bits);
    for (int i = head.length; i < block_bytes_ - tail.length; ++i) ++literal_counts_[blocks_[next_ * block_bytes_ + i]];
    if (head.length > 0) last_distance_ = next_ - head.source;
    if (tail.length > 0) last_distance_ = next_ - tail.source;
    match_is_open_ = tail.length > 0 || head.length == block_bytes_;
    last_with_head_[head_slot(bits)] = last_with_tail_[tail_slot(bits)] = last_with_all_[whole_slot(bits)] = next_;
    if (++next_ % repricing_interval == 0) update_literal_prices();
}

void PackerModel::update_literal_prices() {
    const float total = std::accumulate(literal_counts_.begin(), literal_counts_.end(), 0.F);
    for (int byte = 0; byte < 256; ++byte) {
        literal_prices_[byte] = std::clamp(rough_log2(total / literal_counts_[byte]), 1.F, dearest_literal);
        literal_counts_[byte] = std::max(literal_counts_[byte] * fading, 0.5F);
    }
}

} // namespace smelt::texture::rdo
