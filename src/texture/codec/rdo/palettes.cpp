#include "texture/codec/rdo/palettes.hpp"
#include "texture/codec/rdo/packer_model.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace smelt::texture::rdo {
namespace {

constexpr auto capacity = int(4096);
constexpr int hash_bits = 15;

/// Fills in how to find levels on `palette.lines`.
void aim(Palette& palette, const ChannelWeights& weights) {
    const Lines& lines = palette.lines;
    constexpr float one = 32767;
    constexpr float gain_unit = 32768 >> Palette::offset_shift;

    std::array<std::array<float, 16>, 4> pulls;
    std::array<float, 16> squared_length{};
    std::array<float, 16> strongest{};
    for (int c = 0; c < 4; ++c) {
        const float weight = c == lines.lone ? 0 : weights[c];
        for (int i = 0; i < 16; ++i) {
            const float drop = lines.drop[c][i];
            pulls[c][i] = -drop * weight;
            squared_length[i] += drop * drop * weight;
            strongest[i] = std::max(strongest[i], std::abs(pulls[c][i]));
        }
    }
    const Ladder& ladder = lines.ladders[0];
    std::array<float, 16> factors;
    for (int i = 0; i < 16; ++i) {
        const float levels_per_pull = gain_unit * ladder.top / std::max(squared_length[i], 1.F);
        const int gain = static_cast<int>(strongest[i] * levels_per_pull) + 1;
        palette.gain[i] = static_cast<std::int16_t>(gain);
        factors[i] = one * levels_per_pull / static_cast<float>(gain);
    }
    for (int c = 0; c < 4; ++c) {
        for (int i = 0; i < 16; ++i) palette.axis[c][i] = static_cast<std::int16_t>(pulls[c][i] * factors[i]);
    }
    for (int i = 0; i < 16; ++i) palette.highest_level[i] = ladder.top >> (ladder.anchors >> i & 1);

    if (lines.lone == no_channel) return;
    const int drop = lines.drop[lines.lone][0];
    const float slope = drop == 0 ? 0 : gain_unit * lines.ladders[1].top / static_cast<float>(-drop);
    palette.lone_gain = static_cast<std::int16_t>(std::abs(slope) + 1);
    palette.lone_axis = static_cast<std::int16_t>(one * slope / palette.lone_gain);
}

} // namespace

Palettes::Palettes(const ChannelWeights& weights, int blocks, int blocks_across)
    : weights_(weights), blocks_across_(blocks_across), uses_(std::min(blocks, capacity)),
      slot_of_hash_(1 << hash_bits), kinds_(kind_count) {
    palettes_.reserve(uses_.size());
    slot_of_block_.reserve(blocks);
}

int Palettes::kind_of(const std::array<int, 4>& sums, float variance) {
    const float octave = rough_log2(variance + 16);
    const int contrast = static_cast<int>(octave * 0.5);
    const int coarse = std::max(0, static_cast<int>(contrast / 0.5 * 0.25 + 0.5));
    const std::array<int, 5> parts{(sums[0] + 2 * sums[1] + sums[2]) >> (int(6) + coarse),
                                   (sums[0] - sums[1] + (8 << coarse)) >> (int(4) + coarse),
                                   (sums[2] - sums[1] + (8 << coarse)) >> (int(4) + coarse), sums[3] >> 9, contrast};
    std::uint32_t hash = 0;
    for (const int part : parts) hash = (hash + part) * 0x9e3779b1;
    return static_cast<int>(hash >> 20);
}

void Palettes::suggest(int kind, int favourite, Suggestions& out) {
    const int next = static_cast<int>(slot_of_block_.size());
    out.count = 0;
    if (palettes_.empty()) return;
    int count = 0;
    const auto offer = [&](int slot) {
        out.palettes[count] = &palettes_[slot];
        out.sources[count] = uses_[slot].last_block;
        count += std::exchange(uses_[slot].suggested_for, next) != next;
    };
    const auto offer_blocks = [&](int first, int last) {
        for (int block = std::min(last, next - 1); block >= std::max(first, 0); --block) offer(slot_of_block_[block]);
    };
    offer_blocks(favourite, favourite);
    offer_blocks(next - 16, next - 1);
    for (int row = 1; row <= 2; ++row) {
        const int above = next - row * blocks_across_;
        offer_blocks(above - 3, above + 3);
    }
    const Kind& alike = kinds_[kind];
    for (int i = 0; i < std::min<int>(alike.count, 32); ++i) offer(alike.slots[i]);
    out.count = count;
}

void Palettes::append(const Lines& lines, int kind) {
    const auto folded = static_cast<std::uint64_t>(lines.head) + static_cast<std::uint64_t>(lines.head >> 64);
    std::uint16_t& slot = slot_of_hash_[folded * 0x9e3779b97f4a7c15 >> (64 - hash_bits)];
    if (palettes_.empty() || palettes_[slot].lines.head != lines.head) {
        slot = static_cast<std::uint16_t>(added_++ % uses_.size());
        if (slot == palettes_.size()) palettes_.emplace_back();
        palettes_[slot].lines = lines;
        aim(palettes_[slot], weights_);
    }
    uses_[slot].last_block = static_cast<int>(slot_of_block_.size());
    slot_of_block_.push_back(slot);

    // The most recently used come first.
    Kind& alike = kinds_[kind];
    const auto begin = alike.slots.begin();
    auto found = std::find(begin, begin + alike.count, slot);
    if (found == begin + alike.count && alike.count < kind_capacity) ++alike.count;
    found = std::min(found, begin + alike.count - 1);
    std::copy_backward(begin, found, found + 1);
    *begin = slot;
}

} // namespace smelt::texture::rdo
