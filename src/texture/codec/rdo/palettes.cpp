#include "texture/codec/rdo/palettes.hpp"
#include "texture/codec/rdo/packer_model.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace smelt::texture::rdo {
namespace {

/// So many distinct heads are remembered.
constexpr int capacity = 4096;

/// A block's neighbours: so many to its left, and so many to each side in the rows above.
constexpr int reach_left = 10;
constexpr int reach_up = 2;
constexpr int reach_aside = 3;

constexpr int hash_bits = 15;

std::size_t hash_of(Bits head) {
    return (static_cast<std::uint64_t>(head) + static_cast<std::uint64_t>(head >> 64)) * 0x9e3779b97f4a7c15 >>
           (64 - hash_bits);
}

} // namespace

Palette make_palette(const Lines& lines, const ChannelWeights& weights) {
    Palette palette;
    palette.lines = lines;
    constexpr float one = 32767;
    constexpr float gain_unit = 32768 >> Palette::offset_shift;

    // The level is the offset dotted with the pulls, over the squared length, times the top level. Splitting that into
    // a whole gain and an axis of nearly full range keeps 16 bits precise for lines of any length.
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

    if (lines.lone == no_channel) return palette;
    const int drop = lines.drop[lines.lone][0];
    const float slope = drop == 0 ? 0 : gain_unit * lines.ladders[1].top / static_cast<float>(-drop);
    palette.lone_gain = static_cast<std::int16_t>(std::abs(slope) + 1);
    palette.lone_axis = static_cast<std::int16_t>(one * slope / palette.lone_gain);
    return palette;
}

Palettes::Palettes(const ChannelWeights& weights, int blocks, int blocks_across)
    : weights_(weights), blocks_across_(blocks_across), uses_(std::min(blocks, capacity)),
      slot_of_hash_(1 << hash_bits), kinds_(1 << kind_bits) {
    palettes_.reserve(uses_.size());
    slot_of_block_.reserve(blocks);
}

int Palettes::kind_of(const Character& character) {
    // A class of contrast spans a factor of four in variance. The longer a line, the less its exact place matters, so
    // the grid of colours, which starts at 2 steps of the mean, grows coarser with every other class.
    constexpr float least_variance = 16;
    const int contrast = static_cast<int>(rough_log2(character.variance + least_variance)) / 2;
    const int shift = 5 + (contrast + 1) / 2;
    const auto cell = [&](int sum) { return (sum + (1 << shift) / 2) >> shift; };
    const auto& [red, green, blue, alpha] = character.sums;
    const std::array parts{cell((red + 2 * green + blue) / 4), cell(red - green), cell(blue - green), cell(alpha / 4),
                           contrast};
    std::uint32_t hash = 0;
    for (const int part : parts) hash = (hash + part) * 0x9e3779b1;
    return static_cast<int>(hash >> (32 - kind_bits));
}

Palettes::Suggestions Palettes::suggest(int kind, int favourite) {
    const int next = static_cast<int>(slot_of_block_.size());
    static_assert(1 + reach_left + reach_up * (2 * reach_aside + 1) + kind_capacity <= most_suggestions);
    Suggestions out;
    if (palettes_.empty()) return out;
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
    offer_blocks(next - reach_left, next - 1);
    for (int row = 1; row <= reach_up; ++row) {
        const int above = next - row * blocks_across_;
        offer_blocks(above - reach_aside, above + reach_aside);
    }
    const Kind& alike = kinds_[kind];
    for (int i = 0; i < alike.count; ++i) offer(alike.slots[i]);
    out.count = count;
    return out;
}

void Palettes::skip() {
    slot_of_block_.push_back(slot_of_block_.empty() ? 0 : slot_of_block_.back());
}

void Palettes::append(const Lines& lines, const Levels& levels, int kind) {
    std::uint16_t& slot = slot_of_hash_[hash_of(lines.head)];
    if (palettes_.empty() || palettes_[slot].lines.head != lines.head) {
        slot = static_cast<std::uint16_t>(added_++ % uses_.size());
        if (slot == palettes_.size()) palettes_.emplace_back();
        palettes_[slot] = make_palette(lines, weights_);
    }
    palettes_[slot].last_levels = levels;
    uses_[slot].last_block = static_cast<int>(slot_of_block_.size());
    slot_of_block_.push_back(slot);

    Kind& alike = kinds_[kind];
    const auto begin = alike.slots.begin();
    auto found = std::find(begin, begin + alike.count, slot);
    if (found == begin + alike.count && alike.count < kind_capacity) ++alike.count;
    found = std::min(found, begin + alike.count - 1);
    std::copy_backward(begin, found, found + 1);
    *begin = slot;
}

} // namespace smelt::texture::rdo
