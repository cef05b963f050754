#include "model/fbx/curve.hpp"

#include <algorithm>
#include <cmath>

namespace smelt::model::fbx {
namespace {

/// Files keep weights to four digits, so a third is 0.3333.
constexpr double weight_precision = 1e-4;
constexpr int bisections = 30;

double bezier(double a, double b, double c, double d, double t) {
    const double u = 1 - t;
    return u * u * (u * a + 3 * t * b) + t * t * (3 * u * c + t * d);
}

/// Weighted handles bend time too: finds the parameter at which that share of the segment has passed.
double parameter_at(double share, double weight_out, double weight_in) {
    const auto is_even = [](double weight) { return std::abs(weight - Key::even_weight) < weight_precision; };
    if (is_even(weight_out) && is_even(weight_in)) return share;
    double low = 0, high = 1;
    for (int i = 0; i < bisections; ++i) {
        const double middle = (low + high) / 2;
        (bezier(0, weight_out, 1 - weight_in, 1, middle) < share ? low : high) = middle;
    }
    return (low + high) / 2;
}

double interpolate(std::span<const Key> keys, double time) {
    const auto later = std::ranges::upper_bound(keys, time, {}, &Key::time);
    if (later == keys.begin()) return later->value;
    const Key& from = later[-1];
    if (later == keys.end() || from.time == time || from.segment == Key::Segment::Hold) return from.value;
    const Key& to = *later;
    if (from.segment == Key::Segment::Jump) return to.value;
    const double span = to.time - from.time, share = (time - from.time) / span;
    if (from.segment == Key::Segment::Linear) return from.value * (1 - share) + to.value * share;
    return bezier(from.value, from.value + span * from.weight_out * from.slope_out,
                  to.value - span * to.weight_in * to.slope_in, to.value,
                  parameter_at(share, from.weight_out, to.weight_in));
}

/// `direction` is -1 before the first key and 1 after the last.
double extrapolate(std::span<const Key> keys, const Extrapolation& rule, double direction, double time) {
    using enum Extrapolation::Mode;
    const Key& edge = direction < 0 ? keys.front() : keys.back();
    const Key& far_edge = direction < 0 ? keys.back() : keys.front();
    if (rule.mode == Slope) return edge.value + (time - edge.time) * (direction < 0 ? edge.slope_out : edge.slope_in);
    const double period = keys.back().time - keys.front().time;
    const bool cycles = rule.mode == Repeat || rule.mode == Mirror || rule.mode == Accumulate;
    if (!cycles || rule.repeats == 0 || period <= 0) return edge.value;

    const double beyond = std::abs(time - edge.time);
    double cycle = std::floor(beyond / period);
    if (rule.repeats > 0) cycle = std::min(cycle, static_cast<double>(rule.repeats - 1));
    const double into = std::min(beyond - cycle * period, period);
    const bool is_mirrored = rule.mode == Mirror && std::fmod(cycle, 2) == 0;
    const double value =
        interpolate(keys, is_mirrored ? edge.time - direction * into : far_edge.time + direction * into);
    return rule.mode == Accumulate ? value + (cycle + 1) * (edge.value - far_edge.value) : value;
}

} // namespace

double Curve::at(double time) const {
    if (!moves()) return keys.empty() ? still : keys.front().value;
    if (time < keys.front().time) return extrapolate(keys, before, -1, time);
    if (time > keys.back().time) return extrapolate(keys, after, 1, time);
    return interpolate(keys, time);
}

} // namespace smelt::model::fbx
