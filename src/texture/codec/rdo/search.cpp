#include "texture/codec/rdo/search.hpp"

#include <algorithm>
#include <utility>

namespace smelt::texture::rdo {
namespace {

/// The error that lies in a shift of the whole block counts this many times more.
constexpr float shift_penalty = 1;

/// The suggested palettes are ranked with a guess at what a byte of indices costs, and only the best few are priced
/// properly, unless even a guess that was too high by the margin wouldn't let them win.
constexpr int finalist_count = 3;
constexpr float guessed_literal_bits = 7;
constexpr float margin_bits = 8;

/// Moving one texel to another level seldom saves more.
constexpr float most_bits_from_a_nudge = 3;

/// What later blocks are expected to save by borrowing a single line, which suits more of them than a partition does.
constexpr float single_line_future_bits = 10;

/// A new coarse line seldom takes fewer.
constexpr float coarse_line_bits = 80;

/// The weighted error, and more for the part of it that shifts the whole block, which shows its edges.
float visible_error(const Misses& misses, const ChannelWeights& weights) {
    std::array<int, 4> shifts;
    for (int c = 0; c < 4; ++c) shifts[c] = misses.sums[c] * misses.sums[c];
    return weighted_sum(misses.squares, weights) + shift_penalty / 16 * weighted_sum(shifts, weights);
}

/// A way to write a block.
struct Entry {
    Bits block;
    const Lines* lines;
    Levels levels;
    Misses misses;
    /// What later blocks are expected to save through it.
    float future_bits = 0;
    /// Its visible error, plus the worth of the bits that it takes less `future_bits`.
    float cost = 0;
};

/// The search for one block's best bytes.
class Contest {
public:
    Contest(const Job& job, const PackerModel& model, const Texels& texels, const Entry& original, float error_per_bit)
        : job_(job), model_(model), texels_(texels), error_per_bit_(error_per_bit),
          alpha_is_exact_(original.misses.squares[3] == 0), best_(original) {
        best_.cost = visible_error(original.misses, job.weights) + error_per_bit * model.price(original.block);
    }

    const Entry& winner() const { return best_; }

    /// Tries a palette with the levels that suit the texels best.
    void try_palette(const Palette& palette) {
        const Levels levels = job_.kernels.nearest_levels(texels_, palette);
        enter(palette.lines, levels, 0, [&] { return write_block(job_.format, palette.lines, levels); });
    }

    /// Tries a block as it is. The lines are its own, and must outlive the contest.
    void try_block(const Lines& lines, Bits block, float future_bits = 0) {
        if (block == best_.block && future_bits == 0) return;
        enter(lines, read_levels(job_.format, lines, block), future_bits, [&] { return block; });
    }

    /// Tries the most promising palettes, each with new levels and as the whole block that last used it.
    void try_suggestions(const Palettes::Suggestions& suggestions) {
        std::array<int, Palettes::most_suggestions> errors;
        job_.kernels.try_palettes(texels_, job_.weights, std::span(suggestions.palettes).first(suggestions.count),
                                  errors.data());

        // Positive floats sort as their bits do, and can spare the lowest for the suggestion's number.
        constexpr std::uint32_t number_mask = Palettes::most_suggestions - 1;
        std::array<std::uint32_t, finalist_count> finalists;
        finalists.fill(~0U);
        for (int i = 0; i < suggestions.count; ++i) {
            const int tail_bytes = job_.block_bytes - suggestions.palettes[i]->lines.head_bytes;
            const float bits = model_.head_price(suggestions.sources[i]) + guessed_literal_bits * tail_bytes;
            std::uint32_t key = (std::bit_cast<std::uint32_t>(errors[i] + error_per_bit_ * bits) & ~number_mask) | i;
            for (std::uint32_t& finalist : finalists)
                key = std::max(key, std::exchange(finalist, std::min(key, finalist)));
        }
        for (const std::uint32_t key : std::span(finalists).first(std::min(finalist_count, suggestions.count))) {
            const std::uint32_t i = key & number_mask;
            const Palette& palette = *suggestions.palettes[i];
            const int source = suggestions.sources[i];
            if (std::bit_cast<float>(key) < best_.cost + error_per_bit_ * margin_bits) try_palette(palette);
            // The source's own levels can't have less error than the nearest.
            if (errors[i] + error_per_bit_ * model_.head_price(source) >= best_.cost) continue;
            enter(palette.lines, palette.last_levels, 0, [&] { return model_.block(source); });
        }
    }

    /// Moves texels to their second-best levels where that makes for bytes that are common enough to pay for it.
    void nudge() {
        const Lines& lines = *best_.lines;
        Levels levels = best_.levels;
        const RunnersUp runners_up = job_.kernels.runners_up(texels_, job_.weights, lines, levels);
        const Ladder& ladder = lines.ladders[0];
        std::array<std::uint8_t, 17> bytes{};
        store_bits(best_.block, 16, bytes.data());
        for (int i = 0, bit = ladder.first_bit; i < 16; bit += ladder.index_bits - (ladder.anchors >> i & 1), ++i) {
            const float extra_error = RunnersUp::error_unit * runners_up.extra_errors[i];
            if (extra_error > error_per_bit_ * most_bits_from_a_nudge) continue;
            const int flips =
                (index_of(job_.format, ladder, levels[0][i]) ^ index_of(job_.format, ladder, runners_up.levels[i]))
                << bit % 8;
            std::uint8_t* const pair = &bytes[bit / 8];
            const auto low = static_cast<std::uint8_t>(pair[0] ^ flips);
            const auto high = static_cast<std::uint8_t>(pair[1] ^ flips >> 8);
            const float saved_bits = model_.literal_price(pair[0]) - model_.literal_price(low) +
                                     model_.literal_price(pair[1]) - model_.literal_price(high);
            if (extra_error >= error_per_bit_ * saved_bits) continue;
            pair[0] = low;
            pair[1] = high;
            levels[0][i] = runners_up.levels[i];
        }
        const Bits nudged = load_bits(bytes.data(), 16);
        if (nudged != best_.block) enter(lines, levels, best_.future_bits, [&] { return nudged; });
    }

private:
    /// Most entries lose on their error alone, before anyone needs their bytes.
    void enter(const Lines& lines, const Levels& levels, float future_bits, const auto& write) {
        const Misses misses = job_.kernels.measure(texels_, lines, levels);
        const float error = visible_error(misses, job_.weights) - error_per_bit_ * future_bits;
        if (error >= best_.cost || (alpha_is_exact_ && misses.squares[3] > 0)) return;
        const Bits block = write();
        const float cost = error + error_per_bit_ * model_.price(block);
        if (cost < best_.cost) best_ = {block, &lines, levels, misses, future_bits, cost};
    }

    const Job& job_;
    const PackerModel& model_;
    const Texels& texels_;
    float error_per_bit_;
    bool alpha_is_exact_;
    Entry best_;
};

Entry entry_for(const Job& job, const Texels& texels, const Lines& lines, Bits block) {
    const Levels levels = read_levels(job.format, lines, block);
    return {block, &lines, levels, job.kernels.measure(texels, lines, levels)};
}

Errors errors_of(const Job& job, const Texels& texels, const Entry& entry) {
    return errors_of(job.format, texels, *entry.lines, entry.levels, entry.misses, job.weights);
}

} // namespace

Errors errors_of(const Job& job, const Texels& texels, Bits block) {
    const Lines lines = read_lines(job.format, block);
    return errors_of(job, texels, entry_for(job, texels, lines, block));
}

Search::Search(const Job& job, std::span<std::uint8_t> blocks, const Budget& budget)
    : job_(job), blocks_(blocks), budget_(budget), model_(blocks, job.block_bytes),
      palettes_(job.weights, static_cast<int>(blocks.size()) / job.block_bytes, (job.pixels.width + 3) / 4) {}

void Search::choose(const Texels& texels, float tolerance, int copies, Bits single_line) {
    const Lines original_lines = read_lines(job_.format, model_.block(model_.next()));
    const Entry original = entry_for(job_, texels, original_lines, model_.block(model_.next()));
    // Its copies share its error, but save nothing more.
    const float error_per_bit = budget_.error_per_bit() * tolerance / static_cast<float>(copies);
    Contest contest(job_, model_, texels, original, error_per_bit);

    const int kind = Palettes::kind_of(character_of(texels));
    contest.try_suggestions(palettes_.suggest(kind, model_.repeated_source()));

    const Bits repeated = model_.block(std::max(model_.repeated_source(), 0));
    const Lines repeated_lines = read_lines(job_.format, repeated);
    contest.try_block(repeated_lines, repeated);

    Lines fine;
    Palette coarse;
    if (single_line != 0) {
        fine = read_lines(job_.format, single_line);
        contest.try_block(fine, single_line, single_line_future_bits);
        if (contest.winner().cost > visible_error(original.misses, job_.weights) + error_per_bit * coarse_line_bits) {
            coarse = make_palette(coarse_line(fine), job_.weights);
            contest.try_palette(coarse);
        }
    }
    contest.nudge();

    Errors extra{};
    if (contest.winner().block != original.block) {
        extra = (errors_of(job_, texels, contest.winner()) - errors_of(job_, texels, original)) * copies;
    }
    const bool affordable = budget_.affords(extra);
    const Entry& chosen = affordable ? contest.winner() : original;
    budget_.spend(affordable ? extra : Errors{}, tolerance);
    append(chosen.block);
    palettes_.append(*chosen.lines, chosen.levels, kind);
}

void Search::accept(Bits block) {
    append(block);
    palettes_.skip();
}

void Search::append(Bits block) {
    store_bits(block, job_.block_bytes, &blocks_[model_.next() * job_.block_bytes]);
    model_.append();
}

} // namespace smelt::texture::rdo
