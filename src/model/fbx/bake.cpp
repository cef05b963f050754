#include "model/fbx/bake.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace smelt::model::fbx {
namespace {

/// A step takes this share of a frame, and no shorter span is split.
constexpr double step_share = 1.0 / 32;
/// A float must tell a step's two sides apart, however late it comes.
constexpr double time_precision = 1.0 / (1 << 22);
/// Off centre, since the middle of an S lies on the straight line.
constexpr float split_share = 0.4F;
constexpr int most_splits = 16;
/// A key this near a frame, as a share of one, stands for it.
constexpr double frame_snap = 1e-4;
/// A longer take (over an hour at 30 a second) is followed by its keys and by splitting alone.
constexpr double most_frames = 1 << 17;

constexpr std::size_t most_samples = 1 << 19;

/// How far a line may stray between frames: a share of the number's range, or about a tenth of a degree.
constexpr float stray_share = 1e-3F;
constexpr float least_stray = 1e-5F;
/// Fewer keys than this were set by hand, even if they are a frame apart.
constexpr std::size_t fewest_baked_keys = 10;
/// Baked curves are smooth, so a frame that moves by fewer tolerances than this can't stray.
constexpr float calm_frame = 20;
/// A baked angle that leaps by more degrees in a frame has only changed its spelling, as from 180 to -180.
constexpr double flip_degrees = 120;

constexpr std::size_t quaternion_width = 4;

double frame_length(const Take& take) {
    return take.ticks_per_second / take.frames_per_second;
}

/// Whether it has a key on every frame.
bool is_baked(const Curve& curve, const Take& take) {
    const double frames = (curve.keys.back().time - curve.keys.front().time) / frame_length(take);
    return curve.keys.size() >= fewest_baked_keys && frames < static_cast<double>(curve.keys.size());
}

void list_times(const Curve& curve, const Take& take, std::vector<double>& times) {
    const auto add = [&](double time) {
        if (time > take.start && time < take.stop && (times.empty() || time > times.back())) times.push_back(time);
    };
    for (std::size_t i = 0; i < curve.keys.size(); ++i) {
        const Key& key = curve.keys[i];
        add(key.time);
        if (i + 1 == curve.keys.size() || key.value == curve.keys[i + 1].value) continue;
        const double next = curve.keys[i + 1].time;
        const double step = std::min(std::max(frame_length(take) * step_share, (next - take.start) * time_precision),
                                     (next - key.time) / 2);
        if (key.segment == Key::Segment::Hold) add(next - step);
        if (key.segment == Key::Segment::Jump) add(key.time + step);
    }
}

std::vector<double> key_times(std::span<const Curve* const> curves, const Take& take) {
    std::vector<double> all{take.start, take.stop}, own, merged;
    for (const Curve* curve : curves) {
        own.clear();
        merged.clear();
        list_times(*curve, take, own);
        std::ranges::set_union(all, own, std::back_inserter(merged));
        all.swap(merged);
    }
    return all;
}

std::vector<double> with_frames(std::span<const double> keys, double frame) {
    std::vector<double> times{keys.front()};
    for (const double key : keys.subspan(1)) {
        const double first = std::floor(times.back() / frame + frame_snap) + 1;
        const auto count = static_cast<int>(std::ceil(key / frame - frame_snap) - first);
        for (int i = 0; i < count; ++i) times.push_back(std::round((first + i) * frame));
        times.push_back(key);
    }
    return times;
}

/// Of a quaternion's two signs, picks the one nearer to another.
void align(std::span<float> rotation, std::span<const float> other) {
    float dot = 0;
    for (std::size_t i = 0; i < quaternion_width; ++i) dot += rotation[i] * other[i];
    for (std::size_t i = 0; i < quaternion_width && dot < 0; ++i) rotation[i] = -rotation[i];
}

class Sampler {
public:
    Sampler(const Signal& signal, const Take& take, Budget& budget)
        : signal_(signal), take_(take), budget_(budget), samples_{signal.width},
          is_baked_(std::ranges::all_of(signal.curves, [&](const Curve* curve) { return is_baked(*curve, take); })) {}

    Samples sample(std::span<const double> times) {
        const std::size_t width = signal_.width;
        charge(times.size());
        std::vector<float> rows(times.size() * width);
        const auto row = [&](std::size_t index) { return std::span(rows).subspan(index * width, width); };
        for (std::size_t i = 0; i < times.size(); ++i) signal_.evaluate(times[i], row(i));
        if (times.size() > 1) choose_tolerances(rows);
        samples_.rows.reserve(rows.size());
        for (std::size_t i = 0; i < times.size(); ++i) {
            if (i > 0 && signal_.starts_with_rotation) align(row(i), last_row());
            if (i > 0 && !(is_baked_ && is_plain(times[i - 1], times[i], row(i))))
                refine(times[i - 1], times[i], row(i), 0);
            add(times[i], row(i));
        }
        return std::move(samples_);
    }

private:
    void charge(std::size_t rows) {
        budget_.spend(rows * (signal_.width * sizeof(float) + signal_.curves.size() + signal_.cost), "animation");
    }

    std::span<const float> last_row() const { return samples_.row(samples_.times.size() - 1); }

    void add(double tick, std::span<float> row) {
        const auto time = static_cast<float>((tick - take_.start) / take_.ticks_per_second);
        if (!samples_.times.empty()) {
            if (signal_.starts_with_rotation) align(row, last_row());
            if (time <= samples_.times.back()) {
                std::ranges::copy(row, samples_.row(samples_.times.size() - 1).begin());
                return;
            }
        }
        samples_.times.push_back(time);
        samples_.rows.insert(samples_.rows.end(), row.begin(), row.end());
    }

    void choose_tolerances(std::span<const float> rows) {
        middles_.resize(most_splits * signal_.width);
        for (std::size_t column = 0; column < signal_.width; ++column) {
            float low = rows[column], high = low;
            for (std::size_t i = column; i < rows.size(); i += signal_.width) {
                low = std::min(low, rows[i]);
                high = std::max(high, rows[i]);
            }
            const bool turns = signal_.starts_with_rotation && column < quaternion_width;
            tolerances_.push_back(turns ? stray_share
                                        : stray_share * (high - low) + least_stray * (1 + std::abs(high)));
        }
    }

    /// Whether a baked frame needs no look inside: it hardly moves, or following it would spin through a flip.
    bool is_plain(double from, double to, std::span<const float> end) const {
        bool is_calm = true;
        const std::span<const float> start = last_row();
        for (std::size_t i = 0; i < end.size() && is_calm; ++i)
            is_calm = std::abs(end[i] - start[i]) < calm_frame * tolerances_[i];
        const auto flips = [&](const Curve* curve) { return std::abs(curve->at(to) - curve->at(from)) > flip_degrees; };
        return is_calm || (signal_.starts_with_rotation && std::ranges::any_of(signal_.curves, flips));
    }

    bool strays(std::span<const float> from, std::span<float> middle, std::span<float> to) const {
        const auto line = [&](std::size_t i) { return from[i] + (to[i] - from[i]) * split_share; };
        float stretch = 1;
        if (signal_.starts_with_rotation) {
            align(middle, from);
            align(to, from);
            float square = 0;
            for (std::size_t i = 0; i < quaternion_width; ++i) square += line(i) * line(i);
            stretch = 1 / std::sqrt(square);
        }
        for (std::size_t i = 0; i < middle.size(); ++i) {
            if (std::abs(middle[i] - line(i) * (i < quaternion_width ? stretch : 1)) > tolerances_[i]) return true;
        }
        return false;
    }

    /// Adds what is needed between the last sample and `end`.
    void refine(double from, double to, std::span<float> end, int depth) {
        if (depth == most_splits || samples_.times.size() >= most_samples) return;
        if (to - from < 1.5 * step_share * frame_length(take_)) return;
        const double time = from + (to - from) * split_share;
        const auto middle = std::span(middles_).subspan(depth * signal_.width, signal_.width);
        charge(1);
        signal_.evaluate(time, middle);
        if (!strays(last_row(), middle, end)) return;
        refine(from, time, middle, depth + 1);
        add(time, middle);
        refine(time, to, end, depth + 1);
    }

    const Signal& signal_;
    const Take& take_;
    Budget& budget_;
    Samples samples_;
    bool is_baked_;
    std::vector<float> tolerances_;
    /// A row for each depth of splitting.
    std::vector<float> middles_;
};

} // namespace

Samples sample_signal(const Signal& signal, const Take& take, Budget& budget) {
    Sampler sampler(signal, take, budget);
    if (signal.curves.empty() || take.stop == take.start) return sampler.sample(std::array{take.start});
    for (const Curve* curve : signal.curves) budget.spend(curve->keys.size(), "animation");
    const std::vector<double> keys = key_times(signal.curves, take);
    const double frame = frame_length(take);
    return sampler.sample((take.stop - take.start) / frame > most_frames ? keys : with_frames(keys, frame));
}

} // namespace smelt::model::fbx
