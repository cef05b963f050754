#include "animation/take.hpp"

#include "base/error.hpp"
#include "model/pose.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace smelt::animation {
namespace {

using model::Track;

/// Keys' times are floats, so one that is meant for a frame may miss it by this share of its time.
constexpr double time_rounding = 0x1p-22;

/// Plays a track forwards. A frame that has a key gets its very value.
class Player {
public:
    explicit Player(const Track& track) : track_(track), width_(track.width()) {}

    const Track& track() const { return track_; }

    void write(double time, float* value) {
        const std::vector<float>& times = track_.times;
        while (key_ + 1 < times.size() && times[key_ + 1] <= time * (1 + time_rounding)) ++key_;
        if (std::abs(times[key_] - time) > time * time_rounding) {
            std::ranges::copy(model::sample(track_, time), value);
            return;
        }
        const std::size_t per_key = track_.values_per_key();
        std::copy_n(&track_.values[(key_ * per_key + per_key / 2) * width_], width_, value);
    }

private:
    const Track& track_;
    std::size_t width_;
    std::size_t key_ = 0;
};

float* channel_of(model::Pose& pose, const Track& track) {
    Transform& local = pose.locals[track.node];
    if (track.path == Track::Path::Translation) return local.translation.data();
    if (track.path == Track::Path::Rotation) return local.rotation.data();
    return track.path == Track::Path::Scale ? local.scale.data() : pose.morph_weights[track.node].data();
}

Transform transform_of(const Take& take, const model::Pose& pose, std::size_t joint) {
    const auto [node, top] = take.sources[joint];
    if (node == none) return take.joints[joint].bind;
    glm::dmat4 above(1);
    for (int at = take.scene.nodes[node].parent; at != top; at = take.scene.nodes[at].parent)
        above = model::to_matrix(pose.locals[at]) * above;
    Transform local = pose.locals[node];
    if (above != glm::dmat4(1)) return model::decompose(above * model::to_matrix(local));
    local.rotation = model::to_floats(glm::normalize(model::to_rotation(local.rotation)));
    return local;
}

std::vector<int> morphed_nodes(const model::Clip& clip) {
    std::vector<int> nodes;
    for (const Track& track : clip.tracks) {
        if (track.path == Track::Path::Weights) nodes.push_back(track.node);
    }
    std::ranges::sort(nodes);
    nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
    return nodes;
}

} // namespace

std::optional<double> rate_of_keys(const model::Clip& clip) {
    constexpr double slack_in_frames = 0.01;
    for (const double rate : {30.0, 24.0, 25.0, 48.0, 50.0, 60.0, 90.0, 100.0, 120.0, 240.0}) {
        const auto is_on_a_frame = [&](float time) {
            return std::abs(time * rate - std::round(time * rate)) <= slack_in_frames;
        };
        const auto fits = [&](const Track& track) { return std::ranges::all_of(track.times, is_on_a_frame); };
        if (std::ranges::all_of(clip.tracks, fits)) return rate;
    }
    return std::nullopt;
}

Motion resample(const Take& take, double start, double rate, double frames) {
    model::Pose pose = model::rest_pose(take.scene);
    const std::vector<int> morphed = morphed_nodes(take.clip());
    Motion motion{.rate = rate, .joints = take.joints};
    std::size_t weights = 0;
    for (const int node : morphed) {
        const auto count = static_cast<std::uint32_t>(pose.morph_weights[node].size());
        motion.morphs.push_back({take.scene.nodes[node].name, count});
        weights += count;
    }
    if (frames * static_cast<double>(std::max<std::size_t>(take.joints.size() + weights, 1)) > most_samples) {
        throw Error(fmt::format("{:.0f} frames of {} joints and {} morph weights are more than {} samples", frames,
                                take.joints.size(), weights, most_samples),
                    "lower `rate`, or split it with `clip`");
    }
    if (weights > model::most_joints) throw Error(fmt::format("it has more than {} morph weights", model::most_joints));

    motion.frames = static_cast<std::size_t>(frames);
    motion.poses.reserve(motion.frames * take.joints.size());
    std::vector<Player> players(take.clip().tracks.begin(), take.clip().tracks.end());
    for (std::size_t frame = 0; frame < motion.frames; ++frame) {
        const double time = start + static_cast<double>(frame) / rate;
        for (Player& player : players) player.write(time, channel_of(pose, player.track()));
        for (std::size_t joint = 0; joint < take.joints.size(); ++joint)
            motion.poses.push_back(transform_of(take, pose, joint));
        for (const int node : morphed) std::ranges::copy(pose.morph_weights[node], std::back_inserter(motion.weights));
    }
    return motion;
}

} // namespace smelt::animation
