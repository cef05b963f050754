#include "texture/filter/kernel.hpp"

#include "base/portable_math.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace smelt::texture {
namespace {

/// Weights each old texel by how much of the new one it covers. Halving an odd size gives three taps that shift
/// along the row, so no texel is dropped and the picture doesn't slide.
Kernel box_kernel(int from, int to) {
    // On an axis `from * to` units long, all edges are whole numbers: an old texel spans `to` and a new one `from`.
    const auto first = [&](int i) { return i * from / to; };
    const auto last = [&](int i) { return ((i + 1) * from - 1) / to; };

    Kernel kernel{.averages_pairs = from == 2 * to};
    for (int i = 0; i < to; ++i) kernel.width = std::max(kernel.width, last(i) - first(i) + 1);
    kernel.taps.reserve(to * kernel.width);
    for (int i = 0; i < to; ++i) {
        for (int old = first(i); old < first(i) + kernel.width; ++old) {
            const int overlap = std::min((old + 1) * to, (i + 1) * from) - std::max(old * to, i * from);
            const int index = std::min(old, last(i));
            kernel.taps.push_back({index, index, static_cast<float>(std::max(overlap, 0)) / from});
        }
    }
    return kernel;
}

/// Takes the old texel under each new one's centre. It keeps the box's taps, so that every row is still visited.
Kernel point_kernel(int from, int to) {
    Kernel kernel = box_kernel(from, to);
    kernel.averages_pairs = false;
    for (int i = 0; i < to; ++i) {
        const int centre = (2 * i + 1) * from / (2 * to);
        for (Kernel::Tap& tap : std::span(kernel.taps).subspan(i * kernel.width, kernel.width)) {
            tap.weight = tap.index == centre && tap.weight > 0 ? 1 : 0;
        }
    }
    return kernel;
}

double sinc(double x) {
    return x == 0 ? 1 : portable_sin_pi(x) / (std::numbers::pi * x);
}

/// The modified Bessel function of order zero.
double bessel(double x) {
    double sum = 1;
    double term = 1;
    for (int k = 1; term > sum * 1e-12; ++k) sum += term *= x * x / (4 * k * k);
    return sum;
}

/// How far a filter reaches, in texels of the coarser image.
double radius_of(FilterShape shape) {
    return shape == FilterShape::Triangle ? 1 : shape == FilterShape::Lanczos || shape == FilterShape::Kaiser ? 3 : 2;
}

/// Not normalised.
double response(const Filter& filter, double distance) {
    const double x = std::abs(distance);
    if (x >= radius_of(filter.shape)) return 0;
    switch (filter.shape) {
    case FilterShape::Cubic: return x < 1 ? (21 * x - 36) * x * x + 16 : ((36 - 7 * x) * x - 60) * x + 32;
    case FilterShape::BSpline: return x < 1 ? (3 * x - 6) * x * x + 4 : (2 - x) * (2 - x) * (2 - x);
    case FilterShape::CatmullRom: return x < 1 ? (3 * x - 5) * x * x + 2 : ((5 - x) * x - 8) * x + 4;
    case FilterShape::Lanczos: return sinc(x) * sinc(x / 3);
    case FilterShape::Kaiser:
        return sinc(x * filter.kaiser_stretch) * bessel(filter.kaiser_alpha * std::sqrt(1 - x * x / 9));
    default: return 1 - x;
    }
}

/// A stretched Kaiser filter changes sign within one old texel, so it is averaged over the texel's width.
double weight_of(const Filter& filter, double distance, double texel_width) {
    if (filter.shape != FilterShape::Kaiser) return response(filter, distance);
    // Gauss-Legendre quadrature with four points.
    constexpr std::array<std::array<double, 2>, 2> offsets_and_weights{
        {{0.16999052179243, 0.32607257743127}, {0.43056815579703, 0.17392742256873}}};
    double sum = 0;
    for (const auto [offset, weight] : offsets_and_weights) {
        sum += weight *
               (response(filter, distance - offset * texel_width) + response(filter, distance + offset * texel_width));
    }
    return sum;
}

} // namespace

int resolve_edge(int position, int size, Wrap wrap) {
    if (position >= 0 && position < size) return position;
    const auto modulo = [&](int period) { return (position % period + period) % period; };
    switch (wrap) {
    case Wrap::Repeat: return modulo(size);
    case Wrap::Mirror: return std::min(modulo(2 * size), 2 * size - 1 - modulo(2 * size));
    case Wrap::Clamp: return std::clamp(position, 0, size - 1);
    case Wrap::Border: break;
    }
    return size;
}

Kernel make_kernel(int from, int to, const Filter& filter, Wrap wrap) {
    if (filter.shape == FilterShape::Box || from == to) return box_kernel(from, to);
    if (filter.shape == FilterShape::Point) return point_kernel(from, to);

    const double step = static_cast<double>(from) / to;
    const double scale = std::max(step, 1.0);
    const double reach = radius_of(filter.shape) * scale;
    Kernel kernel{.width = static_cast<int>(std::ceil(2 * reach))};
    kernel.taps.reserve(static_cast<std::size_t>(to) * kernel.width);

    // The weights repeat after this many new texels: after one, when an even size is halved.
    const int period = to / std::gcd(from, to);
    std::vector<double> weights(kernel.width);
    for (int i = 0; i < period; ++i) {
        const double centre = (i + 0.5) * step - 0.5;
        const int first = static_cast<int>(std::floor(centre - reach)) + 1;
        for (int tap = 0; tap < kernel.width; ++tap)
            weights[tap] = weight_of(filter, (first + tap - centre) / scale, 1 / scale);
        const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
        for (int tap = 0; tap < kernel.width; ++tap)
            kernel.taps.push_back({first + tap, 0, static_cast<float>(weights[tap] / total)});
    }
    for (std::size_t earlier = 0; kernel.taps.size() < static_cast<std::size_t>(to) * kernel.width; ++earlier) {
        const Kernel::Tap tap = kernel.taps[earlier];
        kernel.taps.push_back({tap.position + from / (to / period), 0, tap.weight});
    }
    for (Kernel::Tap& tap : kernel.taps) tap.index = resolve_edge(tap.position, from, wrap);
    return kernel;
}

} // namespace smelt::texture
