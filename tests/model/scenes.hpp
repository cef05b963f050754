#pragma once

#include "base/error.hpp"
#include "model/pose.hpp"

#include <gmock/gmock.h>

namespace smelt::test {

using namespace model;
using testing::ElementsAre;
using testing::HasSubstr;

/// Nodes from an outline such as "hull(turret(gun) track)", each one metre along x from its parent.
inline Scene tree(std::string_view outline) {
    Scene scene;
    std::vector<int> parents{none};
    for (std::size_t at = 0; at < outline.size();) {
        const std::size_t end = std::min(outline.find_first_of("( )", at), outline.size());
        if (end > at) scene.nodes.push_back({std::string(outline.substr(at, end - at)), parents.back(), {{1, 0, 0}}});
        if (end < outline.size() && outline[end] == '(') parents.push_back(static_cast<int>(scene.nodes.size()) - 1);
        if (end < outline.size() && outline[end] == ')') parents.pop_back();
        at = end + 1;
    }
    return scene;
}

inline int node_named(const Scene& scene, const std::string& name) {
    return static_cast<int>(std::ranges::find(scene.nodes, name, &Node::name) - scene.nodes.begin());
}

/// Gives a node a triangle whose first corner is at its origin; with `joint`, one that is wholly bound to that.
inline void add_triangle(Scene& scene, const std::string& node, const std::string& joint = "") {
    Subset subset{.indices = {0, 1, 2}, .positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}};
    Node& owner = scene.nodes.at(node_named(scene, node));
    if (!joint.empty()) {
        subset.influences = 1;
        subset.joints.assign(3, 0);
        subset.weights.assign(3, 1);
        owner.skin = static_cast<int>(scene.skins.size());
        scene.skins.push_back({{node_named(scene, joint)}, {to_floats(glm::dmat4(1))}});
    }
    owner.mesh = static_cast<int>(scene.meshes.size());
    scene.meshes.push_back({"triangle", {subset}});
}

inline std::vector<Vec3> positions_of(const Scene& scene, const std::string& node, const Pose& pose) {
    return posed_positions(scene, node_named(scene, node), pose, world_matrices(scene, pose));
}

inline auto is_near(const Vec3& expected) {
    return testing::Pointwise(testing::FloatNear(1e-5F), expected);
}

inline std::string error_of(const std::function<void()>& work) {
    try {
        work();
        return "";
    } catch (const Error& error) {
        return error.what();
    }
}

} // namespace smelt::test
