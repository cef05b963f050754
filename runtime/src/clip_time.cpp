// A clip in seconds: looping, root motion and events.

#include <smelt.h>

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace smelt::runtime {
namespace {

/// More than a game asks about at once, and few enough to count in 32 bits.
constexpr double most_loops = 1e9;

bool loops(const SmeltClip& clip) {
    return (clip.record->flags & SMELT_CLIP_LOOPS) != 0 && clip.duration > 0;
}

/// How many times the clip has ended by then.
double loops_before(const SmeltClip& clip, double time) {
    return loops(clip) && std::isfinite(time) ? std::floor(time / clip.duration) : 0;
}

double frame_at(const SmeltClip& clip, double time) {
    return (time - loops_before(clip, time) * clip.duration) * clip.record->rate;
}

/// Root motion only moves along the ground and turns about Y.
struct Stride {
    double x = 0, z = 0;
    /// Of half the angle.
    double sine = 0, cosine = 1;

    Stride then(const Stride& next) const {
        const double s = 2 * sine * cosine, c = cosine * cosine - sine * sine;
        return {x + c * next.x + s * next.z, z - s * next.x + c * next.z, sine * next.cosine + cosine * next.sine,
                cosine * next.cosine - sine * next.sine};
    }

    Stride inverse() const { return Stride{0, 0, -sine, cosine}.then({-x, -z}); }

    Stride repeated(double times) const {
        Stride all, power = times < 0 ? inverse() : *this;
        for (auto left = static_cast<std::uint32_t>(std::min(std::abs(times), most_loops)); left != 0; left /= 2) {
            if (left % 2 == 1) all = all.then(power);
            power = power.then(power);
        }
        return all;
    }
};

Stride stride_at(const SmeltClip& clip, double frame) {
    SmeltTransform motion;
    smelt_clip_sample_frame(&clip, frame, nullptr, nullptr, &motion);
    const double sine = motion.rotation[1], cosine = motion.rotation[3];
    const double length = std::sqrt(sine * sine + cosine * cosine);
    return {motion.translation[0], motion.translation[2], sine / length, cosine / length};
}

} // namespace
} // namespace smelt::runtime

using namespace smelt::runtime;

void smelt_clip_sample(const SmeltClip* clip, double time, SmeltTransform* pose, float* weights) {
    smelt_clip_sample_frame(clip, frame_at(*clip, time), pose, weights, nullptr);
}

SmeltTransform smelt_clip_root_motion(const SmeltClip* clip, double from, double to) {
    Stride stride = stride_at(*clip, frame_at(*clip, from)).inverse();
    if (const double wraps = loops_before(*clip, to) - loops_before(*clip, from); wraps != 0) {
        const Stride whole = stride_at(*clip, clip->record->frames).then(stride_at(*clip, 0).inverse());
        stride = stride.then(whole.repeated(wraps));
    }
    stride = stride.then(stride_at(*clip, frame_at(*clip, to)));
    const auto narrow = [](double number) { return static_cast<float>(number); };
    return {{narrow(stride.x), 0, narrow(stride.z)}, {0, narrow(stride.sine), 0, narrow(stride.cosine)}, {1, 1, 1}};
}

uint32_t smelt_clip_events(const SmeltClip* clip, double from, double to, const char** names, uint32_t capacity) {
    const SmeltRange range = clip->record->events;
    const auto* events = SMELT_ITEMS(SmeltEvent, clip->file, range);
    // An event on the last frame comes at the very start of the next loop, but not as playing starts.
    const double first = loops_before(*clip, from) - (loops(*clip) && from != 0 ? 1 : 0);
    const double more = std::min(loops_before(*clip, to) - first, capacity + 2.0);
    std::uint32_t count = 0;
    for (std::uint64_t loop = 0; range.count > 0 && static_cast<double>(loop) <= more; ++loop) {
        for (std::uint32_t i = 0; i < range.count && count < capacity; ++i) {
            const double time =
                (first + static_cast<double>(loop)) * clip->duration + std::min<double>(events[i].time, clip->duration);
            if (time >= from && time < to) names[count++] = SMELT_TEXT(clip->file, events[i].name);
        }
    }
    return count;
}
