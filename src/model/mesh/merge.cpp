#include "model/mesh/merge.hpp"

#include "base/error.hpp"
#include "model/math.hpp"
#include "model/names.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::model {
namespace {

/// A node's mesh, and the matrix into the space of what it hangs from.
struct Piece {
    int node;
    glm::dmat4 matrix;
};

/// By the node that they hang from, which may be `none`.
std::map<int, std::vector<Piece>> find_pieces(const Scene& scene, const NodeJoints& joints,
                                              const std::vector<bool>& is_collision) {
    std::map<int, std::vector<Piece>> pieces;
    std::vector<int> anchors(scene.nodes.size(), none);
    std::vector<glm::dmat4> matrices(scene.nodes.size(), glm::dmat4(1));
    for (int i = 0; i < std::ssize(scene.nodes); ++i) {
        const Node& node = scene.nodes[i];
        if (joints[i] != none || node.detail) {
            anchors[i] = i;
        } else if (node.parent == none) {
            matrices[i] = to_matrix(node.local);
        } else {
            anchors[i] = anchors[node.parent];
            matrices[i] = matrices[node.parent] * to_matrix(node.local);
        }
        if (node.mesh == none || node.skin != none || is_collision[i]) continue;
        if (scene.meshes[node.mesh].targets.empty()) pieces[anchors[i]].push_back({i, matrices[i]});
    }
    // A mesh that is its own anchor has nothing to bake, and may be an instance.
    std::erase_if(pieces,
                  [](const auto& group) { return group.second.size() == 1 && group.second[0].node == group.first; });
    return pieces;
}

/// Instances multiply, so a small file can ask for more than any machine has.
void check_size(const Scene& scene, const std::map<int, std::vector<Piece>>& groups) {
    std::size_t vertices = 0, triangles = 0;
    for (const auto& group : groups) {
        for (const Piece& piece : group.second) {
            for (const Subset& subset : scene.meshes[scene.nodes[piece.node].mesh].subsets) {
                vertices += subset.positions.size();
                triangles += subset.indices.size() / 3;
            }
        }
    }
    constexpr std::size_t most_merged = 1 << 25;
    if (std::max(vertices, triangles) <= most_merged) return;
    throw Error(fmt::format("merging would give more than {} vertices or triangles", most_merged),
                "turn merge_static off to keep the instances");
}

/// What only one of the two has is filled in with `blank` for the other.
template <typename T>
void append(std::vector<T>& whole, const std::vector<T>& part, std::size_t before, std::size_t after, T blank = {}) {
    if (whole.empty() && part.empty()) return;
    whole.resize(before, blank);
    whole.insert(whole.end(), part.begin(), part.end());
    whole.resize(after, blank);
}

template <typename T>
void append_sets(std::vector<std::vector<T>>& whole, std::vector<std::vector<T>>& part, std::size_t before,
                 std::size_t after, T blank = {}) {
    whole.resize(std::max(whole.size(), part.size()));
    part.resize(whole.size());
    for (std::size_t set = 0; set < whole.size(); ++set) append(whole[set], part[set], before, after, blank);
}

void append_subset(Subset& whole, Subset& part) {
    const std::size_t before = whole.positions.size(), after = before + part.positions.size();
    for (const std::uint32_t index : part.indices) whole.indices.push_back(before + index);
    append(whole.positions, part.positions, before, after);
    append(whole.normals, part.normals, before, after);
    append(whole.tangents, part.tangents, before, after);
    append_sets(whole.uv_sets, part.uv_sets, before, after);
    append_sets(whole.color_sets, part.color_sets, before, after, Vec4{1, 1, 1, 1});
}

Mesh bake(const Scene& scene, const std::vector<Piece>& pieces, std::string name) {
    Mesh merged{std::move(name)};
    for (const Piece& piece : pieces) {
        Mesh mesh = scene.meshes[scene.nodes[piece.node].mesh];
        if (piece.matrix != glm::dmat4(1)) transform_mesh(mesh, piece.matrix);
        for (Subset& part : mesh.subsets) {
            auto whole = std::ranges::find(merged.subsets, part.material, &Subset::material);
            if (whole == merged.subsets.end()) whole = merged.subsets.insert(whole, {.material = part.material});
            append_subset(*whole, part);
        }
    }
    return merged;
}

void remove_emptied_nodes(Scene& scene, NodeJoints& joints, const std::vector<bool>& emptied) {
    std::vector<bool> stays(scene.nodes.size());
    for (const Skin& skin : scene.skins) {
        for (const int joint : skin.joints) stays[joint] = true;
    }
    for (const Clip& clip : scene.clips) {
        for (const Track& track : clip.tracks) stays[track.node] = true;
    }
    for (std::size_t i = stays.size(); i-- > 0;) {
        const Node& node = scene.nodes[i];
        const bool matters = node.mesh != none || node.light != none || node.camera != none || node.detail ||
                             !node.properties.empty() || node.is_joint || joints[i] != none;
        if (matters || i >= emptied.size() || !emptied[i]) stays[i] = true;
        if (stays[i] && node.parent != none) stays[node.parent] = true;
    }
    keep_marked(joints, stays);
    const std::vector<int> places = keep_marked(scene.nodes, stays);
    for (Node& node : scene.nodes) node.parent = node.parent == none ? none : places[node.parent];
    for (Skin& skin : scene.skins) {
        for (int& joint : skin.joints) joint = places[joint];
    }
    for (Clip& clip : scene.clips) {
        for (Track& track : clip.tracks) track.node = places[track.node];
    }
}

template <typename Named>
UniqueNames names_of(const std::vector<Named>& items) {
    UniqueNames names(UniqueNames::Use::Label, "merged");
    for (const Named& item : items) names.take(item.name);
    return names;
}

} // namespace

void merge_static_nodes(Scene& scene, NodeJoints& joints, const std::vector<bool>& is_collision) {
    const auto groups = find_pieces(scene, joints, is_collision);
    check_size(scene, groups);
    UniqueNames node_names = names_of(scene.nodes), mesh_names = names_of(scene.meshes);
    std::vector<bool> emptied(scene.nodes.size());
    for (const auto& [anchor, pieces] : groups) {
        const std::string name = anchor == none ? "merged" : scene.nodes[anchor].name + "_merged";
        scene.meshes.push_back(bake(scene, pieces, mesh_names.take(name)));
        for (const Piece& piece : pieces) {
            scene.nodes[piece.node].mesh = none;
            emptied[piece.node] = true;
        }
        const int mesh = static_cast<int>(scene.meshes.size() - 1);
        scene.nodes.push_back({.name = node_names.take(name), .parent = anchor, .mesh = mesh});
        joints.push_back(none);
    }
    remove_emptied_nodes(scene, joints, emptied);
}

} // namespace smelt::model
