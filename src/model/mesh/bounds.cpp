#include "model/mesh/bounds.hpp"

#include "base/error.hpp"
#include "model/pose.hpp"

#include <algorithm>
#include <bit>

namespace smelt::model {
namespace {

glm::dvec3 stretch_of(const glm::dmat3& axes) {
    glm::dvec3 stretch;
    for (int axis = 0; axis < 3; ++axis) stretch[axis] = glm::length(axes[axis]) > 0 ? glm::length(axes[axis]) : 1;
    return stretch;
}

/// Whether `inner`, once moved, lies in `outer`.
bool encloses(const Box& outer, const Box& inner, const glm::dmat4& matrix) {
    Box grown = outer;
    for (int corner = 0; corner < 8; ++corner) {
        const glm::bvec3 is_high(corner & 1, corner & 2, corner & 4);
        grown.add(matrix * glm::dvec4(glm::mix(inner.min, inner.max, is_high), 1));
    }
    return grown.min == outer.min && grown.max == outer.max;
}

} // namespace

SmeltBounds to_bounds(const Box& box) {
    return box.is_empty() ? SmeltBounds{}
                          : std::bit_cast<SmeltBounds>(std::array{to_floats(box.min), to_floats(box.max)});
}

std::vector<Placement> place_meshes(const Scene& scene) {
    std::vector<Placement> placements(scene.meshes.size());
    for (std::size_t i = 0; i < placements.size(); ++i) {
        for (const Subset& subset : scene.meshes[i].subsets) placements[i].box.add(subset.positions);
    }
    const auto worlds = world_matrices(scene, rest_pose(scene));
    for (std::size_t i = 0; i < worlds.size(); ++i) {
        const Node& node = scene.nodes[i];
        if (node.mesh == none) continue;
        const Skin* skin = node.skin == none ? nullptr : &scene.skins[node.skin];
        const glm::dmat4 matrix =
            skin ? worlds[skin->joints.front()] * to_matrix(skin->inverse_binds.front()) : worlds[i];
        Placement& largest = placements[node.mesh];
        const Placement own{largest.box, matrix, stretch_of(matrix), ++largest.instances};
        if (own.instances == 1 || own.scale() > largest.scale()) largest = own;
    }
    return placements;
}

Box rest_bounds(const Scene& scene, std::span<const Placement> placements) {
    const Pose pose = rest_pose(scene);
    const auto worlds = world_matrices(scene, pose);
    Box whole;
    for (int i = 0; i < std::ssize(scene.nodes); ++i) {
        const Node& node = scene.nodes[i];
        if (node.mesh == none) continue;
        // Most instances in a level lie well inside it, and their vertices needn't be looked at.
        const bool is_rigid = node.skin == none && scene.meshes[node.mesh].targets.empty();
        if (is_rigid && encloses(whole, placements[node.mesh].box, worlds[i])) continue;
        for (const Vec3& point : posed_positions(scene, i, pose, worlds)) {
            if (!std::isfinite(glm::length(to_vector(point)))) {
                throw Error("node '" + node.name + "' puts its mesh too far away to store", "check its scale");
            }
            whole.add(to_vector(point));
        }
    }
    return whole;
}

} // namespace smelt::model
