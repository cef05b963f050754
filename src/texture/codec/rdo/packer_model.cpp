#include "texture/codec/rdo/packer_model.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <numeric>

namespace smelt::texture::rdo {
namespace {

/// What a match's three codes cost, besides the bits of its offset.
constexpr auto new_match_bits = 7;
/// What one costs that repeats the last offset, and one that just grows longer.
constexpr auto repeated_match_bits = 8;
constexpr auto longer_match_bits = 1.5F;

constexpr int shortest_match = 3;

/// Literals are priced afresh after this many blocks, when the older counts fade by a factor.
constexpr int repricing_interval = 128;
constexpr auto fading = 0.97F;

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

float rough_log2(float value) {
    // A float's bits are its logarithm, but for a sag between powers of two.
    const auto bits = std::bit_cast<std::int32_t>(value);
    const float part = static_cast<float>(bits & 0x7fffff) * 0x1p-23F;
    return static_cast<float>((bits >> 23) - 127) + part + 0.346F * part * (1 - part);
}

PackerModel::PackerModel(ByteView blocks, int block_bytes)
    : blocks_(blocks), block_bytes_(block_bytes), last_with_head_(1 << slot_bits), last_with_tail_(1 << slot_bits),
      last_with_all_(1 << slot_bits) {
    assert(blocks.size() / block_bytes <= 1 << 16);
    literal_counts_.fill(1);
    const float share = std::min(1.F, 4096.F / static_cast<float>(blocks.size()));
    for (const std::uint8_t byte : blocks) literal_counts_[byte] += share;
    update_literal_prices();
}

float PackerModel::tail_price(int source) const {
    if (source == repeated_source()) return repeated_match_bits;
    return new_match_bits + rough_log2(static_cast<float>((next_ - source) * block_bytes_));
}

float PackerModel::head_price(int source) const {
    return match_is_open_ && source == repeated_source() ? longer_match_bits : tail_price(source);
}

std::size_t PackerModel::head_slot(Bits block) const {
    return slot_of(static_cast<std::uint64_t>(block) << (block_bytes_ == 8 ? 32 : 16));
}

std::size_t PackerModel::tail_slot(Bits block) const {
    return slot_of(static_cast<std::uint32_t>(block >> (8 * block_bytes_ - 32)));
}

PackerModel::Parse PackerModel::parse(Bits block) const {
    std::array<std::uint8_t, 16> bytes;
    store_bits(block, 16, bytes.data());
    std::array<float, 17> literals_before{};
    for (int i = 0; i < block_bytes_; ++i) literals_before[i + 1] = literals_before[i] + literal_prices_[bytes[i]];
    const float all_literals = literals_before[block_bytes_];
    if (next_ == 0) return {all_literals};

    // Of the blocks that may match, take the one that saves most at each end.
    Match head;
    Match tail;
    float head_saving = 0;
    float tail_saving = 0;
    const std::array<int, 4> sources{repeated_source(), last_with_head_[head_slot(block)],
                                     last_with_tail_[tail_slot(block)], last_with_all_[whole_slot(block)]};
    for (const int source : sources) {
        const Bits difference = block ^ this->block(source);
        const int first = equal_first_bytes(difference, block_bytes_);
        if (first >= (match_is_open_ && source == repeated_source() ? 1 : shortest_match)) {
            const float saving = literals_before[first] - head_price(source);
            if (saving > head_saving) head_saving = saving, head = {source, first};
        }
        const int last = equal_last_bytes(difference, block_bytes_);
        if (last >= shortest_match && last < block_bytes_) {
            const float saving = all_literals - literals_before[block_bytes_ - last] - tail_price(source);
            if (saving > tail_saving) tail_saving = saving, tail = {source, last};
        }
    }
    if (const int tail_start = block_bytes_ - tail.length; tail_start < head.length) {
        tail_saving -= literals_before[head.length] - literals_before[tail_start];
        tail.length = block_bytes_ - head.length;
        if (tail_saving <= 0 || tail.length < shortest_match) tail_saving = 0, tail = {};
    }
    return {all_literals - head_saving - tail_saving, head, tail};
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
