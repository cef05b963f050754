#include "model/space.hpp"

#include "model/math.hpp"

#include <algorithm>
#include <utility>

namespace smelt::model {
namespace {

/// Calls `change` on each value and tangent of a track.
template <std::size_t Width>
void change_keys(Track& track, const auto& change) {
    for (std::size_t i = 0; i + Width <= track.values.size(); i += Width) {
        std::array<float, Width> value;
        std::copy_n(&track.values[i], Width, value.begin());
        std::ranges::copy(change(value), &track.values[i]);
    }
}

struct SpaceChange {
    Axes axes;
    double factor = 1;

    glm::dmat3 basis() const {
        glm::dmat3 matrix(0);
        for (int axis = 0; axis < 3; ++axis) matrix[axes.from[axis]][axis] = axes.sign[axis];
        return matrix;
    }

    Vec3 translation(const Vec3& value) const { return to_floats(basis() * to_vector(value) * factor); }
    Vec3 scale(const Vec3& value) const { return {value[axes.from[0]], value[axes.from[1]], value[axes.from[2]]}; }
    float length(float value) const { return static_cast<float>(value * factor); }

    Quat rotation(const Quat& value) const {
        // A mirror turns an axis of rotation the other way.
        const auto [x, y, z] =
            to_floats(basis() * glm::dvec3(value[0], value[1], value[2]) * glm::determinant(basis()));
        return {x, y, z, value[3]};
    }

    void apply(Node& node) const {
        node.local = {translation(node.local.translation), rotation(node.local.rotation), scale(node.local.scale)};
        if (node.detail)
            node.detail = Detail{node.detail->level, length(node.detail->nearest), length(node.detail->farthest)};
    }

    void apply(Track& track) const {
        if (track.path == Track::Path::Translation)
            change_keys<3>(track, [&](const Vec3& key) { return translation(key); });
        if (track.path == Track::Path::Rotation) change_keys<4>(track, [&](const Quat& key) { return rotation(key); });
        if (track.path == Track::Path::Scale) change_keys<3>(track, [&](const Vec3& key) { return scale(key); });
    }

    void apply(Camera& camera) const {
        if (camera.orthographic) camera.height = length(camera.height);
        camera.near_plane = length(camera.near_plane);
        camera.far_plane = length(camera.far_plane);
    }
};

bool can_turn_in_place(const Scene& scene, int index) {
    const Node& node = scene.nodes[index];
    const auto is_scaled = [&](const Track& track) { return track.node == index && track.path == Track::Path::Scale; };
    return node.mesh == none && !node.is_joint && std::ranges::count(node.local.scale, node.local.scale[0]) == 3 &&
           std::ranges::count(scene.nodes, index, &Node::parent) == 0 &&
           std::ranges::none_of(scene.skins,
                                [&](const Skin& skin) { return std::ranges::count(skin.joints, index); }) &&
           std::ranges::none_of(scene.clips,
                                [&](const Clip& clip) { return std::ranges::any_of(clip.tracks, is_scaled); });
}

} // namespace

void change_space(Scene& scene, const Axes& axes, double scale) {
    if (axes == Axes{} && scale == 1) return;
    const SpaceChange change{axes, scale};
    const glm::dmat3 basis = change.basis();
    const glm::dmat4 into(basis * scale), out_of(glm::transpose(basis) / scale);

    for (Node& node : scene.nodes) change.apply(node);
    for (Mesh& mesh : scene.meshes) transform_mesh(mesh, into);
    for (Skin& skin : scene.skins) {
        for (Mat4& matrix : skin.inverse_binds) matrix = to_floats(into * to_matrix(matrix) * out_of);
    }
    for (Clip& clip : scene.clips) {
        for (Track& track : clip.tracks) change.apply(track);
    }
    for (Light& light : scene.lights) light.range = change.length(light.range);
    for (Camera& camera : scene.cameras) change.apply(camera);

    if (axes == Axes{}) return;
    const Quat facing = to_floats(to_rotation(glm::dmat3(glm::cross(basis[1], basis[2]), basis[1], basis[2])));
    for (int node = 0, count = static_cast<int>(scene.nodes.size()); node < count; ++node) {
        if (scene.nodes[node].light != none || scene.nodes[node].camera != none) aim(scene, node, facing);
    }
}

void aim(Scene& scene, int index, const Quat& rotation) {
    Node& node = scene.nodes[index];
    if (!can_turn_in_place(scene, index)) {
        Node child{.name = node.name + (node.light != none ? "_light" : "_camera"),
                   .parent = index,
                   .local = {.rotation = rotation},
                   .light = std::exchange(node.light, none),
                   .camera = std::exchange(node.camera, none)};
        scene.nodes.push_back(std::move(child));
        return;
    }
    const auto turn = [&](const Quat& before) { return to_floats(to_rotation(before) * to_rotation(rotation)); };
    node.local.rotation = turn(node.local.rotation);
    for (Clip& clip : scene.clips) {
        for (Track& track : clip.tracks) {
            if (track.node == index && track.path == Track::Path::Rotation) change_keys<4>(track, turn);
        }
    }
}

} // namespace smelt::model
