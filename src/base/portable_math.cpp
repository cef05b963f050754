#include "base/portable_math.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace smelt {
namespace {

/// Coefficients from the highest power down.
template <std::size_t Count>
double polynomial(double x, const std::array<double, Count>& coefficients) {
    double sum = 0;
    for (const double coefficient : coefficients) sum = sum * x + coefficient;
    return sum;
}

double exponential(double x) {
    // Taking out whole powers of two leaves at most log(2) / 2 for Taylor's series.
    const double twos = std::floor(x * std::numbers::log2e + 0.5);
    constexpr std::array series{1.0 / 3628800, 1.0 / 362880, 1.0 / 40320, 1.0 / 5040, 1.0 / 720, 1.0 / 120,
                                1.0 / 24,      1.0 / 6,      1.0 / 2,     1.0,        1.0};
    return std::ldexp(polynomial(x - twos * std::numbers::ln2, series), static_cast<int>(twos));
}

} // namespace

double portable_log(double x) {
    // With x = m * 2^e and m within a factor of sqrt(2) of 1, log(m) = 2 atanh(s) has a small s and a short series.
    int e = 0;
    std::frexp(x * std::numbers::sqrt2 / 2, &e);
    const double m = std::ldexp(x, -e);
    const double s = (m - 1) / (m + 1);
    constexpr std::array atanh_series{1.0 / 15, 1.0 / 13, 1.0 / 11, 1.0 / 9, 1.0 / 7, 1.0 / 5, 1.0 / 3, 1.0};
    return e * std::numbers::ln2 + 2 * s * polynomial(s * s, atanh_series);
}

double portable_pow(double base, double exponent) {
    return exponential(exponent * portable_log(base));
}

double portable_sin_pi(double half_turns) {
    // Each whole half turn flips the sign, and leaves at most a quarter turn for Taylor's series.
    const double whole = std::floor(half_turns + 0.5);
    const double x = (half_turns - whole) * std::numbers::pi;
    constexpr std::array series{1.0 / 355687428096000,
                                -1.0 / 1307674368000,
                                1.0 / 6227020800,
                                -1.0 / 39916800,
                                1.0 / 362880,
                                -1.0 / 5040,
                                1.0 / 120,
                                -1.0 / 6,
                                1.0};
    return (std::fmod(whole, 2) == 0 ? x : -x) * polynomial(x * x, series);
}

double portable_cos_pi(double half_turns) {
    return portable_sin_pi(half_turns + 0.5);
}

double portable_atan2_pi(double y, double x) {
    const double across = std::abs(x), up = std::abs(y);
    if (across == 0 && up == 0) return 0;
    // Halving the angle twice brings its tangent under 0.2, where the series is short.
    double tangent = std::min(across, up) / std::max(across, up);
    for (int i = 0; i < 2; ++i) tangent /= 1 + std::sqrt(1 + tangent * tangent);
    constexpr std::array series{-1.0 / 15, 1.0 / 13, -1.0 / 11, 1.0 / 9, -1.0 / 7, 1.0 / 5, -1.0 / 3, 1.0};
    const double octant = 4 * tangent * polynomial(tangent * tangent, series) / std::numbers::pi;
    const double quadrant = up > across ? 0.5 - octant : octant;
    return std::copysign(x < 0 ? 1 - quadrant : quadrant, y);
}

} // namespace smelt
