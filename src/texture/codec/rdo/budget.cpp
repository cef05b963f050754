#include "texture/codec/rdo/budget.hpp"

#include <algorithm>

namespace smelt::texture::rdo {
namespace {

/// A first guess at the error spent for a rate of one, and how many blocks' experience it counts as.
constexpr double typical_spending = 4;
constexpr double weight_of_guess = 256;

/// Experience fades by this much for each unit of appetite.
constexpr double fading = 0.0004;

/// Blocks that spend next to nothing are taken to spend this share of the guess, so that the rate stays within reason.
constexpr double least_spending = 0.25;

/// The rate is set as if this share of the run were still to come after its end, lest the last few blocks get all that
/// is left over.
constexpr double reserve = 0.01;

/// Decoders differ in BC1's inner colours. Mesa's takes a third as 85/256 and rounds down.
int error_with_thirds_rounded_down(const Texels& texels, const Lines& lines, const Plane& levels) {
    Plane fractions;
    for (int i = 0; i < 16; ++i) fractions[i] = static_cast<std::int16_t>(levels[i] == 3 ? 256 : 85 * levels[i]);
    int error = 0;
    for (int c = 0; c < 3; ++c) {
        for (int i = 0; i < 16; ++i) {
            // The product may wrap around, but the byte that we keep is right.
            const auto rise = static_cast<std::uint16_t>(-lines.drop[c][i] * fractions[i]);
            const auto decoded = static_cast<std::int16_t>((lines.start[c][i] + (rise >> 8)) & 255);
            const auto missed = static_cast<std::int16_t>((texels.colours[c][i] - decoded) & texels.inside[i]);
            error += missed * missed;
        }
    }
    return error;
}

} // namespace

Errors errors_of(Format format, const Texels& texels, const Lines& lines, const Levels& levels, const Misses& misses,
                 const ChannelWeights& weights) {
    const double weighted = weighted_sum(misses.squares, weights);
    const double colour = misses.squares[0] + misses.squares[1] + misses.squares[2];
    const bool has_thirds = format == Format::Bc1 && lines.ladders[0].top == 3;
    return {{weighted, colour + misses.squares[3], colour,
             has_thirds ? error_with_thirds_rounded_down(texels, lines, levels[0]) : colour}};
}

double error_growth(double decibels) {
    // (1 + x/n)^n approaches e^x from below. The cap keeps rates and tolerances within a float's range.
    constexpr int squarings = 20;
    constexpr double log_of_one_decibel = 0.230258;
    constexpr double most_decibels = 40;
    double ratio = 1 + std::min(decibels, most_decibels) * log_of_one_decibel / (1 << squarings);
    for (int i = 0; i < squarings; ++i) ratio *= ratio;
    return ratio - 1;
}

Budget::Budget(const Errors& allowance, double appetite) : left_(allowance), appetite_left_(appetite * (1 + reserve)) {
    const double share = appetite > 0 ? std::min(1., weight_of_guess / appetite) : 0;
    spent_ = allowance * share;
    offered_ = spent_[0] / typical_spending;
    set_rate();
}

bool Budget::affords(const Errors& extra) const {
    return std::ranges::equal(extra, left_, std::less_equal());
}

void Budget::spend(const Errors& extra, double appetite) {
    const double kept = 1 - fading * appetite;
    left_ = left_ - extra;
    spent_ = spent_ * kept + extra;
    offered_ = offered_ * kept + appetite * rate_;
    appetite_left_ -= appetite;
    set_rate();
}

void Budget::set_rate() {
    // How long the allowance would last at the recent pace, by the measure that runs out first.
    if (offered_ <= 0) return;
    double lasts = left_[0] / (offered_ * typical_spending * least_spending);
    for (std::size_t m = 0; m < left_.size(); ++m) {
        if (left_[m] < lasts * spent_[m]) lasts = left_[m] / spent_[m];
    }
    rate_ = lasts * offered_ / appetite_left_;
}

} // namespace smelt::texture::rdo
