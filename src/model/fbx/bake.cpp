#include "model/fbx/bake.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace smelt::model::fbx {
namespace {

/// A step takes this share of a frame. Five halvings of a frame come to the same.
constexpr double step_share = 1.0 / 32;
constexpr int most_halvings = 5;
/// A key this near a frame, as a share of one, stands for it.
constexpr double frame_snap = 1e-4;
/// A longer take (over an hour at 30 a second) is followed by its keys and by halving alone.
constexpr double most_frames = 1 << 17;
constexpr int most_halvings_without_frames = 12;
constexpr std::size_t most_samples = 1 << 19;

/// How far a line may stray between frames: a share of the number's range, or about a tenth of a degree.
constexpr float stray_share = 1e-3F;
constexpr float least_stray = 1e-5F;
/// Fewer keys than this were set by hand, even if they are a frame apart.
constexpr std::size_t fewest_baked_keys = 10;

constexpr std::size_t quaternion_width = 4;

double frame_length(const Take& take) {
    return take.ticks_per_second / take.frames_per_second;
}

/// Between the keys of a baked curve there is nothing but the flips of its Euler angles.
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
        const double step = std::min(frame_length(take) * step_share, (next - key.time) / 2);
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
        : signal_(signal), take_(take), budget_(budget), samples_{signal.width} {}

    Samples sample(std::span<const double> times, int halvings) {
        const std::size_t width = signal_.width;
        charge(times.size());
        std::vector<float> rows(times.size() * width);
        const auto row = [&](std::size_t index) { return std::span(rows).subspan(index * width, width); };
        for (std::size_t i = 0; i < times.size(); ++i) signal_.evaluate(times[i], row(i));
        if (halvings > 0) choose_tolerances(rows);
        middles_.resize(halvings * width);
        samples_.rows.reserve(rows.size());
        for (std::size_t i = 0; i < times.size(); ++i) {
            if (i > 0) refine(times[i - 1], times[i], row(i), halvings);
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

    bool strays(std::span<const float> from, std::span<float> middle, std::span<float> to) const {
        float stretch = 1;
        if (signal_.starts_with_rotation) {
            align(middle, from);
            align(to, from);
            float square = 0;
            for (std::size_t i = 0; i < quaternion_width; ++i) square += (from[i] + to[i]) * (from[i] + to[i]);
            stretch = 2 / std::sqrt(square);
        }
        for (std::size_t i = 0; i < middle.size(); ++i) {
            const float line = (from[i] + to[i]) / 2 * (i < quaternion_width ? stretch : 1);
            if (std::abs(middle[i] - line) > tolerances_[i]) return true;
        }
        return false;
    }

    /// Adds what is needed between the last sample and `end`.
    void refine(double from, double to, std::span<float> end, int halvings) {
        if (halvings == 0 || samples_.times.size() >= most_samples) return;
        if (to - from < 1.5 * step_share * frame_length(take_)) return;
        const double time = (from + to) / 2;
        const auto middle = std::span(middles_).subspan((halvings - 1) * signal_.width, signal_.width);
        charge(1);
        signal_.evaluate(time, middle);
        if (!strays(last_row(), middle, end)) return;
        refine(from, time, middle, halvings - 1);
        add(time, middle);
        refine(time, to, end, halvings - 1);
    }

    const Signal& signal_;
    const Take& take_;
    Budget& budget_;
    Samples samples_;
    std::vector<float> tolerances_;
    /// A row for each depth of halving.
    std::vector<float> middles_;
};

} // namespace

Samples sample_signal(const Signal& signal, const Take& take, Budget& budget) {
    Sampler sampler(signal, take, budget);
    if (signal.curves.empty() || take.stop == take.start) return sampler.sample(std::array{take.start}, 0);
    for (const Curve* curve : signal.curves) budget.spend(curve->keys.size(), "animation");
    const std::vector<double> keys = key_times(signal.curves, take);
    const double frame = frame_length(take);
    if ((take.stop - take.start) / frame > most_frames) return sampler.sample(keys, most_halvings_without_frames);
    const bool baked = std::ranges::all_of(signal.curves, [&](const Curve* curve) { return is_baked(*curve, take); });
    return sampler.sample(with_frames(keys, frame), baked ? 0 : most_halvings);
}

} // namespace smelt::model::fbx
