#include "model/fbx/tangents.hpp"

#include <algorithm>
#include <cmath>

namespace smelt::model::fbx {
namespace {

/// An automatic key's stored numbers lean its tangent towards one neighbour's chord, in percent. MotionBuilder says
/// "steeper still" by going beyond `full_lean`, and then adds a slope that grows with the square of the excess.
constexpr double full_lean = 5;
constexpr double slope_per_excess = 40;
/// Maya's clamped tangents take values this close for equal.
constexpr double clamp_tolerance = 0.05;

/// The straight line from a key to a neighbour. At an end of the curve it has no length.
struct Chord {
    double seconds = 0;
    double slope = 0;

    explicit operator bool() const { return seconds > 0; }
    bool is_level() const { return seconds > 0 && std::abs(slope * seconds) <= clamp_tolerance; }
};

Chord chord_between(const Key& from, const Key& to, double ticks_per_second) {
    const double seconds = (to.time - from.time) / ticks_per_second;
    return seconds > 0 ? Chord{seconds, (double{to.value} - from.value) / seconds} : Chord();
}

double excess_slope(double lean_percent, double direction) {
    const double excess = std::max(std::abs(lean_percent) / 100 - full_lean, 0.0);
    return std::copysign(excess * excess * slope_per_excess, direction);
}

double without_overshoot(double slope, const Key& key, Chord in, Chord out) {
    const double sign = slope < 0 ? -1 : 1;
    const auto steepest = [&](Chord chord, double weight) { return weight > 0 ? sign * chord.slope / weight : 0; };
    return sign * std::max(std::min({sign * slope, steepest(in, key.weight_in), steepest(out, key.weight_out)}), 0.0);
}

double automatic_slope(const Key& key, const TangentRule& rule, Chord in, Chord out, double lean) {
    if (rule.flat_beside_equal && (in.is_level() || out.is_level())) return 0;
    if (rule.ignores_spacing) lean = 0;
    if (!in || !out) return rule.no_overshoot ? 0 : in.slope + out.slope + excess_slope(lean, lean);

    const double share_in = in.seconds / (in.seconds + out.seconds);
    double slope = rule.ignores_spacing ? in.slope * share_in + out.slope * (1 - share_in) : (in.slope + out.slope) / 2;
    const double pull = (lean > 0 ? out.slope : in.slope) - slope;
    slope += pull * std::abs(lean) / 100 + excess_slope(lean, std::abs(pull) > 1e-5 ? pull : lean);
    return rule.no_overshoot ? without_overshoot(slope, key, in, out) : slope;
}

void solve_automatic(Key& key, const TangentRule& rule, Chord in, Chord out) {
    const double lean_in = in ? -key.slope_in : key.slope_out, lean_out = out ? key.slope_out : lean_in;
    key.slope_in = static_cast<float>(automatic_slope(key, rule, in, out, lean_in));
    key.slope_out =
        lean_in == lean_out ? key.slope_in : static_cast<float>(automatic_slope(key, rule, in, out, lean_out));
}

/// Kochanek and Bartels, "Interpolating splines with local tension, continuity, and bias control", 1984.
void solve_tcb(Key& key, const TangentRule& rule, Chord in, Chord out) {
    const auto [tension, continuity, bias] = rule.tcb;
    const double scale = (1.0 - tension) / (in && out ? 2 : 1);
    const double from_in = scale * (1 + bias) * in.slope, from_out = scale * (1 - bias) * out.slope;
    key.slope_in = static_cast<float>(from_in * (1 - continuity) + from_out * (1 + continuity));
    key.slope_out = static_cast<float>(from_in * (1 + continuity) + from_out * (1 - continuity));
}

} // namespace

void solve_slopes(std::span<Key> keys, std::span<const TangentRule> rules, double ticks_per_second) {
    Chord in;
    for (std::size_t i = 0; i < keys.size(); ++i) {
        Key& key = keys[i];
        const bool is_last = i + 1 == keys.size();
        const Chord out = is_last ? Chord() : chord_between(key, keys[i + 1], ticks_per_second);
        if (key.segment != Key::Segment::Cubic) {
            key.slope_out = key.segment == Key::Segment::Linear ? static_cast<float>(out.slope) : 0;
            if (!is_last) keys[i + 1].slope_in = key.slope_out;
        } else if (rules[i].kind == TangentRule::Kind::Automatic) {
            solve_automatic(key, rules[i], in, out);
        } else if (rules[i].kind == TangentRule::Kind::Tcb) {
            solve_tcb(key, rules[i], in, out);
            if (!is_last) keys[i + 1].slope_in = 0;
        }
        key.slope_in = static_cast<float>(key.slope_in / ticks_per_second);
        key.slope_out = static_cast<float>(key.slope_out / ticks_per_second);
        in = out;
    }
}

} // namespace smelt::model::fbx
