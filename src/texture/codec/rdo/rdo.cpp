#include "texture/codec/codecs.hpp"

#include "base/parallel.hpp"
#include "texture/codec/rdo/palettes.hpp"
#include "texture/codec/rdo/patterns.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace smelt::texture {
namespace rdo {
namespace {

constexpr auto blocks_per_run = std::size_t(16384);

struct Job {
    PixelView pixels;
    Format format;
    int block_bytes;
    ChannelWeights weights;
    Kernels kernels;
};

int weighted(const std::array<int, 4>& values, const ChannelWeights& weights) {
    return values[0] * weights[0] + values[1] * weights[1] + values[2] * weights[2] + values[3] * weights[3];
}

struct Look {
    std::array<int, 4> sums;
    float variance;
};

Look look_at(const Texels& texels) {
    Look look{};
    int spread = 0;
    for (int c = 0; c < 4; ++c) {
        int squares = 0;
        int sum = 0;
        for (const std::int16_t value : texels.colours[c]) sum += value, squares += value * value;
        look.sums[c] = sum;
        spread += 16 * squares - sum * sum;
    }
    look.variance = static_cast<float>(spread) / 256;
    return look;
}

float tolerance(float variance) {
    return (variance + 4) / (variance + 24);
}

struct Survey {
    double error = 0;
    double appetite = 0;
};

float appetite(float variance) {
    return tolerance(variance) * variance / (variance + 1);
}

struct Choice {
    Bits block;
    int error;
    float cost;
};

void bend_run(const Job& job, std::size_t first, std::span<std::uint8_t> bytes, double allowance, double appetite_left,
              float lambda) {
    const int count = static_cast<int>(bytes.size()) / job.block_bytes;
    PackerModel model(bytes, job.block_bytes);
    Palettes palettes(job.weights, count, (job.pixels.width + 3) / 4);
    std::optional<Patterns> patterns;
    if (job.format == Format::Bc1 && 1) patterns.emplace();
    Palettes::Suggestions suggestions;
    double offered = 64 * lambda, taken = offered * 4;
    for (int n = 0; n < count; ++n) {
        const Texels texels = load_texels(job.pixels, first + n);
        const Look look = look_at(texels);
        const int kind = Palettes::kind_of(look.sums, look.variance);
        const Bits original = model.block(n);
        const Lines lines = read_lines(job.format, original);
        const Misses misses = job.kernels.measure(texels, lines, read_levels(job.format, lines, original));
        const float want = appetite(look.variance);
        if (n % 16 == 0) {
            const double fade = 0.995;
            offered *= fade, taken *= fade;
            lambda = std::clamp<double>(
                allowance / std::max(appetite_left, 1.) * offered / std::max(taken, offered * 0.05), 0, 1e6);
        }
        const float per_bit = lambda * tolerance(look.variance);
        const auto seen = [&](const Misses& m) {
            std::array<int, 4> shifts;
            for (int c = 0; c < 4; ++c) shifts[c] = m.sums[c] * m.sums[c] / 16;
            return weighted(m.squares, job.weights) + 0.5 * weighted(shifts, job.weights);
        };
        const int base = weighted(misses.squares, job.weights);
        Choice best{original, base, static_cast<float>(seen(misses) + per_bit * model.price(original))};
        const auto consider = [&](Bits block, const Lines& l, const Levels& levels) {
            const Misses m = job.kernels.measure(texels, l, levels);
            const int error = weighted(m.squares, job.weights);
            const float visible = seen(m);
            if (visible >= best.cost || error - base > allowance) return;
            if (misses.squares[3] == 0 && m.squares[3] != 0) return;
            const float cost = visible + per_bit * model.price(block);
            if (cost < best.cost) best = {block, error, cost};
        };
        const auto consider_block = [&](Bits block) {
            const Lines l = read_lines(job.format, block);
            consider(block, l, read_levels(job.format, l, block));
        };

        palettes.suggest(kind, model.repeated_source(), suggestions);
        std::array<int, Palettes::most_suggestions> errors;
        job.kernels.try_palettes(texels, job.weights, std::span(suggestions.palettes).first(suggestions.count),
                                 errors.data());
        std::array<std::pair<float, int>, Palettes::most_suggestions> ranks;
        int ranked = 0;
        for (int i = 0; i < suggestions.count; ++i) {
            if (errors[i] >= best.cost) continue;
            const float bits = model.head_price(suggestions.sources[i]) +
                               7 * (job.block_bytes - suggestions.palettes[i]->lines.head_bytes);
            ranks[ranked++] = {errors[i] + per_bit * bits, i};
        }
        const int finalists = std::min<int>(ranked, 3);
        std::partial_sort(ranks.begin(), ranks.begin() + finalists, ranks.begin() + ranked);
        for (int f = 0; f < finalists; ++f) {
            const Palette& palette = *suggestions.palettes[ranks[f].second];
            const Levels levels = job.kernels.nearest_levels(texels, palette);
            consider(write_block(job.format, palette.lines, levels), palette.lines, levels);
            const Bits whole = model.block(suggestions.sources[ranks[f].second]);
            consider(whole, palette.lines, read_levels(job.format, palette.lines, whole));
        }
        if (n > 0) consider_block(model.block(model.repeated_source()));
        if (n > 0 && 1) consider_block(model.block(n - 1));
        if (patterns) {
            const auto found = patterns->suggest(texels, lines, job.weights, per_bit, job.kernels, n);
            for (int f = 0; f < 3; ++f) {
                if (found[f].cost >= best.cost) break;
                if (const auto block = fit_bc1_ends(texels, found[f].indices)) consider_block(*block);
                if (finalists && 1) {
                    const Lines& l = suggestions.palettes[ranks[0].second]->lines;
                    if (l.ladders[0].top == 3) consider_block(l.head | Bits{found[f].indices} << 32);
                }
            }
        }

        store_bits(best.block, job.block_bytes, &bytes[n * job.block_bytes]);
        model.append();
        palettes.append(best.block == original ? lines : read_lines(job.format, best.block), kind);
        if (patterns) patterns->append(static_cast<std::uint32_t>(best.block >> 32), n);
        allowance -= best.error - base;
        appetite_left -= want;
        offered += want * lambda;
        taken += best.error - base;
    }
}

/// A little under 10 to the power of `decibels / 10`.
double power_ratio(double decibels) {
    constexpr int squarings = 24;
    double ratio = 1 + std::min(decibels, 100.) * 0.2302585 / (1 << squarings);
    for (int i = 0; i < squarings; ++i) ratio *= ratio;
    return ratio;
}

} // namespace
} // namespace rdo

void trade_error_for_size(PixelView pixels, Format format, const EncodeOptions& options,
                          std::span<std::uint8_t> blocks) {
    using namespace rdo;
    const Job job{pixels, format, info(format).block_bytes, channel_weights(options.weights),
                  kernels_for(options.instruction_set, format == Format::Bc1 ? 3 : 4)};
    const std::size_t count = blocks.size() / job.block_bytes;
    std::vector<Survey> surveys((count + blocks_per_run - 1) / blocks_per_run);
    parallel_for(count, blocks_per_run, [&](std::size_t begin, std::size_t end) {
        Survey& survey = surveys[begin / blocks_per_run];
        for (std::size_t n = begin; n < end; ++n) {
            const Texels texels = load_texels(pixels, n);
            const Bits block = load_bits(&blocks[n * job.block_bytes], job.block_bytes);
            const Lines lines = read_lines(format, block);
            survey.error +=
                weighted(job.kernels.measure(texels, lines, read_levels(format, lines, block)).squares, job.weights);
            survey.appetite += appetite(look_at(texels).variance);
        }
    });
    Survey all;
    for (const Survey& survey : surveys) all.error += survey.error, all.appetite += survey.appetite;
    if (all.appetite == 0) return;
    const double per_appetite = all.error * (power_ratio(options.rdo) - 1) / all.appetite;
    parallel_for(count, blocks_per_run, [&](std::size_t begin, std::size_t end) {
        const double appetite = surveys[begin / blocks_per_run].appetite;
        bend_run(job, begin, blocks.subspan(begin * job.block_bytes, (end - begin) * job.block_bytes),
                 per_appetite * appetite, appetite, per_appetite / 4);
    });
}

} // namespace smelt::texture
