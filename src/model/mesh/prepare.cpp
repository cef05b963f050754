#include "model/mesh/prepare.hpp"

#include "base/parallel.hpp"
#include "base/patterns.hpp"
#include "model/mesh/merge.hpp"
#include "model/mesh/mesh.hpp"
#include "model/mesh/normals.hpp"

#include <meshoptimizer.h>

namespace smelt::model {
namespace {

/// By what factor the vertex cache may miss more often, for the sake of less overdraw.
constexpr float overdraw_threshold = 1.05F;

/// How nodes use a mesh.
struct Use {
    bool drawn = false;
    bool exact = false;
    bool skinned = false;
};

std::vector<bool> find_collision_nodes(const Scene& scene, const MeshOptions& options) {
    std::vector<bool> marked(scene.nodes.size());
    if (options.collision.empty()) return marked;
    PatternSet patterns;
    for (const std::string& glob : options.collision) patterns.add(glob_to_regex(glob));
    patterns.seal();
    const auto matches = [&](const std::string& name) {
        std::vector<int> found;
        patterns.match(name, found);
        return !found.empty();
    };
    for (std::size_t i = 0; i < marked.size(); ++i) {
        const Node& node = scene.nodes[i];
        marked[i] = node.mesh != none && (matches(node.name) || matches(scene.meshes[node.mesh].name));
    }
    return marked;
}

/// A mesh that is drawn as well gets a copy for its collision nodes, so that only that one is kept exact.
void copy_shared_collision_meshes(Scene& scene, const MeshOptions& options) {
    const std::vector<bool> is_collision = find_collision_nodes(scene, options);
    std::vector<bool> is_drawn = is_collision;
    is_drawn.flip();
    const std::vector<bool> drawn_meshes = meshes_of(scene, is_drawn);
    std::map<int, int> copies;
    for (std::size_t i = 0; i < is_collision.size(); ++i) {
        int& mesh = scene.nodes[i].mesh;
        if (!is_collision[i] || !drawn_meshes[mesh]) continue;
        const auto [copy, is_new] = copies.emplace(mesh, static_cast<int>(scene.meshes.size()));
        if (is_new) scene.meshes.emplace_back(Mesh(scene.meshes[mesh])).name += "_collision";
        mesh = copy->second;
    }
}

std::vector<Use> find_uses(const Scene& scene, const MeshOptions& options) {
    const std::vector<bool> is_collision = find_collision_nodes(scene, options);
    std::vector<Use> uses(scene.meshes.size());
    for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
        const Node& node = scene.nodes[i];
        if (node.mesh == none) continue;
        (is_collision[i] ? uses[node.mesh].exact : uses[node.mesh].drawn) = true;
        if (node.skin != none) uses[node.mesh].skinned = true;
    }
    return uses;
}

const material::Slot* normal_map_of(const Subset& subset, const Scene& scene) {
    if (subset.material == none) return nullptr;
    const auto& slots = scene.materials[subset.material].body.textures;
    if (const auto named = slots.find("normal"); named != slots.end()) return &named->second;
    for (const auto& [name, slot] : slots) {
        if (slot.preset == "normal" || material::preset_for_slot(name) == "normal") return &slot;
    }
    return nullptr;
}

bool wants_tangents(const Subset& subset, const Scene& scene, const MeshOptions& options) {
    return options.tangents && (!options.tangents_need_normal_map || normal_map_of(subset, scene));
}

/// The set that its tangents are to follow, or `none`.
int tangent_uv_set(const Subset& subset, const Scene& scene, const MeshOptions& options) {
    if (!wants_tangents(subset, scene, options)) return none;
    const material::Slot* slot = normal_map_of(subset, scene);
    for (const std::size_t set : {slot ? slot->uv_set : 0, 0U}) {
        if (set < subset.uv_sets.size() && !subset.uv_sets[set].empty()) return static_cast<int>(set);
    }
    return none;
}

template <typename T>
void release(std::vector<T>& items) {
    items = std::vector<T>();
}

void drop_unwanted(Subset& subset, Use use, const Scene& scene, const MeshOptions& options) {
    if (!options.normals || options.remake_normals) release(subset.normals);
    // Tangents mean nothing without the normals that they were made for.
    if (subset.normals.empty() || options.remake_tangents || !wants_tangents(subset, scene, options)) {
        release(subset.tangents);
    }
    for (Morph& morph : subset.morphs) {
        if (subset.normals.empty()) release(morph.normals);
    }
    subset.uv_sets.resize(std::min(subset.uv_sets.size(), options.uv_sets));
    subset.color_sets.resize(std::min(subset.color_sets.size(), options.color_sets));
    if (!use.skinned) {
        subset.influences = 0;
        release(subset.joints);
        release(subset.weights);
    }
    limit_weights(subset, options.max_weights);
}

void complete(Mesh& mesh, Use use, const Scene& scene, const MeshOptions& options) {
    for (Subset& subset : mesh.subsets) {
        normalize_directions(subset);
        weld(subset);
        if (!use.exact) drop_degenerate_triangles(subset);
    }
    std::erase_if(mesh.subsets, [](const Subset& subset) { return subset.indices.empty(); });

    // What is never drawn gains no attribute, but may need some mended.
    const bool has_normals =
        std::ranges::any_of(mesh.subsets, [](const Subset& each) { return !each.normals.empty(); });
    if (options.normals && (use.drawn || has_normals)) make_normals(mesh, options.crease_angle);
    std::vector<int> uv_sets;
    for (Subset& subset : mesh.subsets) {
        uv_sets.push_back(use.drawn ? tangent_uv_set(subset, scene, options) : none);
        if (uv_sets.back() == none && std::ranges::count(subset.tangents, Vec4{}) != 0) release(subset.tangents);
    }
    make_tangents(mesh, uv_sets);
}

/// Drops what no node's `member` points to.
template <typename T>
void drop_unused(Scene& scene, std::vector<T>& items, int Node::* member) {
    std::vector<bool> used(items.size());
    for (const Node& node : scene.nodes) {
        if (node.*member != none) used[node.*member] = true;
    }
    const std::vector<int> places = keep_marked(items, used);
    for (Node& node : scene.nodes) {
        if (node.*member != none) node.*member = places[node.*member];
    }
}

void drop_unused_meshes(Scene& scene) {
    for (Node& node : scene.nodes) {
        // Clips may have tracks for the targets even of an empty mesh.
        const Mesh* mesh = node.mesh == none ? nullptr : &scene.meshes[node.mesh];
        if (!mesh || (mesh->subsets.empty() && mesh->targets.empty())) node.mesh = node.skin = none;
    }
    drop_unused(scene, scene.meshes, &Node::mesh);
    drop_unused(scene, scene.skins, &Node::skin);
}

void for_each_mesh(Scene& scene, std::size_t first, const std::function<void(Mesh&, std::size_t)>& work) {
    parallel_for(scene.meshes.size() - first, 1,
                 [&](std::size_t i, std::size_t) { work(scene.meshes[first + i], first + i); });
}

} // namespace

std::vector<bool> meshes_of(const Scene& scene, const std::vector<bool>& nodes) {
    std::vector<bool> used(scene.meshes.size());
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        if (nodes[i] && scene.nodes[i].mesh != none) used[scene.nodes[i].mesh] = true;
    }
    return used;
}

void order_vertices(Subset& subset) {
    Indices places(subset.positions.size(), no_index), sources;
    for (std::uint32_t& index : subset.indices) {
        if (places[index] == no_index) {
            places[index] = sources.size();
            sources.push_back(index);
        }
        index = places[index];
    }
    gather_vertices(subset, sources);
}

void order_triangles(Indices& indices, const Subset& subset, const Scene& scene, const MeshOptions& options) {
    // Blending shows the order, and artists sort hair and glass for it.
    if (subset.material != none && scene.materials[subset.material].body.alpha_mode == material::AlphaMode::Blend)
        return;
    const std::size_t vertices = subset.positions.size();
    if (options.compress) {
        meshopt_optimizeVertexCacheStrip(indices.data(), indices.data(), indices.size(), vertices);
    } else {
        meshopt_optimizeVertexCache(indices.data(), indices.data(), indices.size(), vertices);
        meshopt_optimizeOverdraw(indices.data(), indices.data(), indices.size(), subset.positions.front().data(),
                                 vertices, sizeof(Vec3), overdraw_threshold);
    }
}

std::vector<bool> prepare(Scene& scene, NodeJoints& joints, const MeshOptions& options) {
    drop_unused_meshes(scene);
    copy_shared_collision_meshes(scene, options);
    const std::vector<Use> uses = find_uses(scene, options);
    for_each_mesh(scene, 0, [&](Mesh& mesh, std::size_t i) {
        for (Subset& subset : mesh.subsets) drop_unwanted(subset, uses[i], scene, options);
        complete(mesh, uses[i], scene, options);
    });
    if (options.merge_static) {
        merge_static_nodes(scene, joints, find_collision_nodes(scene, options));
        for_each_mesh(scene, uses.size(),
                      [&](Mesh& mesh, std::size_t) { complete(mesh, {.drawn = true}, scene, options); });
    }
    // The names that merging made up are no artist's, so no pattern is meant for them.
    std::vector<bool> is_collision = find_collision_nodes(scene, options);
    for (std::size_t i = 0; i < is_collision.size(); ++i) {
        if (scene.nodes[i].mesh >= std::ssize(uses)) is_collision[i] = false;
    }
    drop_unused_meshes(scene);
    for_each_mesh(scene, 0, [&](Mesh& mesh, std::size_t) {
        for (Subset& subset : mesh.subsets) {
            order_triangles(subset.indices, subset, scene, options);
            order_vertices(subset);
        }
    });
    return is_collision;
}

} // namespace smelt::model
