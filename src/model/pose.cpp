#include "model/pose.hpp"

#include <algorithm>

namespace smelt::model {
namespace {

std::span<const float> value_of(const Track& track, std::size_t key, int tangent = 0) {
    const std::size_t item = track.interpolation == Track::Interpolation::Cubic ? 3 * key + 1 + tangent : key;
    return std::span(track.values).subspan(item * track.width(), track.width());
}

glm::dquat as_rotation(std::span<const float> numbers) {
    return glm::normalize(to_rotation(Quat{numbers[0], numbers[1], numbers[2], numbers[3]}));
}

std::vector<float> blend(const Track& track, std::size_t key, double t) {
    const auto from = value_of(track, key), to = value_of(track, key + 1);
    std::vector<float> blended(from.size());
    if (track.interpolation == Track::Interpolation::Cubic) {
        const double span = track.times[key + 1] - track.times[key], rest = 1 - t;
        const auto leaving = value_of(track, key, 1), arriving = value_of(track, key + 1, -1);
        for (std::size_t i = 0; i < from.size(); ++i) {
            blended[i] = static_cast<float>(rest * rest * ((1 + 2 * t) * from[i] + t * span * leaving[i]) +
                                            t * t * ((3 - 2 * t) * to[i] - rest * span * arriving[i]));
        }
        if (track.path == Track::Path::Rotation) std::ranges::copy(to_floats(as_rotation(blended)), blended.begin());
    } else if (track.path == Track::Path::Rotation) {
        std::ranges::copy(to_floats(interpolate(as_rotation(from), as_rotation(to), t)), blended.begin());
    } else {
        for (std::size_t i = 0; i < from.size(); ++i) blended[i] = static_cast<float>(from[i] * (1 - t) + to[i] * t);
    }
    return blended;
}

void morph(std::span<Vec3> positions, const Subset& subset, std::span<const float> weights) {
    for (std::size_t target = 0; target < weights.size(); ++target) {
        const Morph& offsets = subset.morphs[target];
        for (std::size_t i = 0; i < offsets.vertices.size() && weights[target] != 0; ++i) {
            Vec3& position = positions[offsets.vertices[i]];
            position = to_floats(to_vector(position) + to_vector(offsets.positions[i]) * double{weights[target]});
        }
    }
}

void skin(std::span<Vec3> positions, const Subset& subset, std::span<const glm::dmat4> palette) {
    for (std::size_t vertex = 0; vertex < positions.size(); ++vertex) {
        glm::dvec3 sum(0);
        double total = 0;
        for (std::size_t i = vertex * subset.influences; i < (vertex + 1) * subset.influences; ++i) {
            if (subset.weights[i] <= 0) continue;
            sum += move_point(palette[subset.joints[i]], positions[vertex]) * double{subset.weights[i]};
            total += subset.weights[i];
        }
        positions[vertex] = to_floats(total > 0 ? sum / total : move_point(palette.front(), positions[vertex]));
    }
}

} // namespace

std::vector<float> sample(const Track& track, double time) {
    const auto later =
        static_cast<std::size_t>(std::ranges::upper_bound(track.times, static_cast<float>(time)) - track.times.begin());
    const std::size_t key = later == 0 ? 0 : later - 1;
    if (later == 0 || later == track.times.size() || track.interpolation == Track::Interpolation::Step) {
        return {value_of(track, key).begin(), value_of(track, key).end()};
    }
    return blend(track, key, (time - track.times[key]) / (track.times[later] - track.times[key]));
}

Pose rest_pose(const Scene& scene) {
    Pose pose;
    for (const Node& node : scene.nodes) {
        pose.locals.push_back(node.local);
        auto& weights = pose.morph_weights.emplace_back();
        if (node.mesh == none) continue;
        for (const MorphTarget& target : scene.meshes[node.mesh].targets) weights.push_back(target.default_weight);
    }
    return pose;
}

Pose pose_at(const Scene& scene, const Clip& clip, double time) {
    Pose pose = rest_pose(scene);
    for (const Track& track : clip.tracks) {
        const std::vector<float> value = sample(track, time);
        Transform& local = pose.locals[track.node];
        if (track.path == Track::Path::Translation) std::ranges::copy(value, local.translation.begin());
        if (track.path == Track::Path::Rotation) std::ranges::copy(value, local.rotation.begin());
        if (track.path == Track::Path::Scale) std::ranges::copy(value, local.scale.begin());
        if (track.path == Track::Path::Weights) pose.morph_weights[track.node] = value;
    }
    return pose;
}

std::vector<glm::dmat4> world_matrices(const Scene& scene, const Pose& pose) {
    std::vector<glm::dmat4> worlds(scene.nodes.size());
    for (std::size_t i = 0; i < worlds.size(); ++i) {
        const int parent = scene.nodes[i].parent;
        worlds[i] = parent == none ? to_matrix(pose.locals[i]) : worlds[parent] * to_matrix(pose.locals[i]);
    }
    return worlds;
}

std::vector<Vec3> posed_positions(const Scene& scene, int node, const Pose& pose, std::span<const glm::dmat4> worlds) {
    std::vector<glm::dmat4> palette;
    if (scene.nodes[node].skin != none) {
        const auto& [joints, inverse_binds] = scene.skins[scene.nodes[node].skin];
        for (std::size_t i = 0; i < joints.size(); ++i)
            palette.push_back(worlds[joints[i]] * to_matrix(inverse_binds[i]));
    }
    std::vector<Vec3> all;
    for (const Subset& subset : scene.meshes[scene.nodes[node].mesh].subsets) {
        all.insert(all.end(), subset.positions.begin(), subset.positions.end());
        const auto positions = std::span(all).last(subset.positions.size());
        morph(positions, subset, pose.morph_weights[node]);
        if (!palette.empty()) {
            skin(positions, subset, palette);
        } else {
            for (Vec3& position : positions) position = to_floats(move_point(worlds[node], position));
        }
    }
    return all;
}

} // namespace smelt::model
