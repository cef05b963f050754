#pragma once

// One animated number. Times are in the file's ticks: whole numbers, so a key on a frame is met exactly.

#include "model/fbx/record.hpp"

namespace smelt::model::fbx {

struct Key {
    /// How the curve goes on to the next key.
    enum class Segment : std::uint8_t { Hold, Jump, Linear, Cubic };
    static constexpr float even_weight = 1.0F / 3;

    double time = 0;
    float value = 0;
    /// Per tick.
    float slope_in = 0;
    float slope_out = 0;
    /// How far each handle reaches, as a share of its segment's time.
    float weight_in = even_weight;
    float weight_out = even_weight;
    Segment segment = Segment::Linear;
};

struct Extrapolation {
    /// The file's letters.
    enum class Mode : char { Hold = 'C', Slope = 'K', Repeat = 'R', Mirror = 'M', Accumulate = 'A' };

    Mode mode = Mode::Hold;
    /// Negative for no end.
    std::int64_t repeats = -1;
};

struct Curve {
    /// One for a curve that stands still, and none where there is only `still`.
    std::vector<Key> keys;
    double still = 0;
    Extrapolation before;
    Extrapolation after;

    bool moves() const { return keys.size() > 1; }
    double at(double time) const;
};

/// What reading a curve needs to know of its file.
struct CurveFormat {
    double ticks_per_second = 0;
    std::int64_t version = 0;
};

/// An AnimationCurve of FBX 7, or a Channel of FBX 6. `still` is its value if it has no keys.
Curve read_curve(const Record& record, const CurveFormat& format, double still);

} // namespace smelt::model::fbx
