#pragma once

#include "texture/codec/rdo/kernels.hpp"

namespace smelt::texture::rdo {

/// Sums of squared errors, by each measure for which the limit on the loss must hold: with the encoder's weights, with
/// equal ones, without alpha, and as a decoder that rounds BC1's thirds down sees the colours.
struct Errors : std::array<double, 4> {
    double unweighted() const { return (*this)[1]; }

    friend Errors operator+(Errors a, const Errors& b) {
        for (std::size_t m = 0; m < a.size(); ++m) a[m] += b[m];
        return a;
    }

    friend Errors operator*(Errors a, double factor) {
        for (double& error : a) error *= factor;
        return a;
    }

    friend Errors operator-(const Errors& a, const Errors& b) { return a + b * -1; }
};

Errors errors_of(Format format, const Texels& texels, const Lines& lines, const Levels& levels, const Misses& misses,
                 const ChannelWeights& weights);

/// By how much an error may grow, as a share of itself, for a loss of just under `decibels`.
double error_growth(double decibels);

/// Spends an allowance of error on a run of blocks, at as steady a rate of exchange for bits as it can. A block's
/// appetite predicts what it will spend at a given rate, but for a factor that the budget learns as it goes.
class Budget {
public:
    Budget(const Errors& allowance, double appetite);

    /// The weighted error that a bit is worth now.
    float error_per_bit() const { return static_cast<float>(rate_); }

    bool affords(const Errors& extra) const;

    /// Accounts for a block.
    void spend(const Errors& extra, double appetite);

private:
    void set_rate();

    Errors left_;
    double appetite_left_;
    /// Recent blocks' appetites times their rates, and what they spent.
    double offered_;
    Errors spent_;
    double rate_ = 0;
};

} // namespace smelt::texture::rdo
