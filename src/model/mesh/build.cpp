#include "base/parallel.hpp"
#include "model/mesh/geometry.hpp"
#include "model/mesh/mesh.hpp"
#include "model/mesh/prepare.hpp"

#include <cfloat>

namespace smelt::model {
namespace {

/// From this many times its own size, an error is about a pixel of 1080 across 60 degrees.
constexpr double distance_per_error = 1000;

/// The authored level of detail that a node belongs to.
struct Authored {
    int group;
    SmeltLod lod;
};

/// By node. A group within a group narrows the outer one's range, and is measured from the same origin.
std::vector<std::optional<Authored>> find_authored_levels(const Scene& scene) {
    std::vector<std::optional<Authored>> found(scene.nodes.size());
    for (std::size_t i = 0; i < found.size(); ++i) {
        const Node& node = scene.nodes[i];
        if (node.parent != none) found[i] = found[node.parent];
        if (!node.detail) continue;
        if (!found[i]) found[i] = {node.parent, {.farthest = FLT_MAX}};
        SmeltLod& lod = found[i]->lod;
        lod.level += node.detail->level;
        lod.nearest = std::max(lod.nearest, node.detail->nearest);
        if (node.detail->farthest > 0) lod.farthest = std::min(lod.farthest, node.detail->farthest);
    }
    return found;
}

/// By mesh: the levels below its finest. Only those that are `wanted` have any.
std::vector<std::vector<Level>> generate_all_levels(const Scene& scene, std::span<const Placement> placements,
                                                    const std::vector<bool>& wanted, const MeshOptions& options) {
    std::vector<std::vector<Level>> all(scene.meshes.size());
    parallel_for(all.size(), 1, [&](std::size_t i, std::size_t) {
        if (!wanted[i]) return;
        all[i] = generate_levels(scene.meshes[i], placements[i].scale(), options);
        for (Level& level : all[i]) {
            for (std::size_t subset = 0; subset < level.indices.size(); ++subset) {
                order_triangles(level.indices[subset], scene.meshes[i].subsets[subset], scene, options);
            }
        }
    });
    return all;
}

std::vector<SmeltLod> generated_lods(std::span<const SmeltRange> draws, std::span<const Level> coarser,
                                     const Placement& placement, const MeshOptions& options) {
    // Distances are to the node, and its mesh may reach that much nearer to the eye.
    const Box& box = placement.box;
    const double reach = box.is_empty() ? 0 : glm::length(glm::max(-box.min, box.max) * placement.stretch);
    std::vector<SmeltLod> lods;
    for (std::uint32_t level = 0; level < draws.size(); ++level) {
        double farthest = FLT_MAX;
        if (level == coarser.size()) {
            if (options.lod_ranges.size() > options.generated_levels()) farthest = options.lod_ranges.back();
        } else {
            farthest = options.lod_ranges.empty() ? reach + coarser[level].error * distance_per_error
                                                  : options.lod_ranges[level];
        }
        lods.push_back({level, level == 0 ? 0 : lods.back().farthest, static_cast<float>(farthest),
                        level == 0 ? 0 : coarser[level - 1].error, draws[level]});
    }
    return lods;
}

SmeltRange add_properties(flat::Writer& file, const Properties& properties) {
    std::vector<SmeltParameter> stored;
    for (const auto& [name, value] : properties) {
        stored.push_back({file.add_text(name), file.add(value.numbers), file.add_text(value.text)});
    }
    return file.add(stored);
}

SmeltRange add_skins(flat::Writer& file, SharedArrays& shared, const Scene& scene, const NodeJoints& joints) {
    std::vector<SmeltSkin> stored;
    for (const Skin& skin : scene.skins) {
        std::vector<std::int32_t> palette;
        for (const int node : skin.joints) {
            if (joints[node] == none) throw Error("the skeleton lacks the joint '" + scene.nodes[node].name + "'");
            palette.push_back(joints[node]);
        }
        stored.push_back({shared.add(palette), shared.add(skin.inverse_binds)});
    }
    return file.add(stored);
}

/// Stores each item as `convert` gives it.
SmeltRange add_each(flat::Writer& file, const auto& items, const auto& convert) {
    std::vector<decltype(convert(items.front()))> stored;
    stored.reserve(items.size());
    for (const auto& item : items) stored.push_back(convert(item));
    return file.add(stored);
}

SmeltLight to_stored(const Light& light) {
    return {static_cast<std::uint32_t>(light.kind),
            {light.color[0], light.color[1], light.color[2]},
            light.intensity,
            light.range,
            light.inner_angle,
            light.outer_angle};
}

SmeltCamera to_stored(const Camera& camera) {
    return {camera.orthographic, camera.height, camera.aspect, camera.near_plane, camera.far_plane};
}

/// A prepared scene, and all that is decided about it before any of it is written.
struct Plan {
    Plan(Scene source, NodeJoints source_joints, const Settings& settings)
        : options(settings), scene(std::move(source)), joints(std::move(source_joints)) {
        joints.resize(scene.nodes.size(), none);
        is_collision = prepare(scene, joints, options);
        is_exact = meshes_of(scene, is_collision);
        authored = find_authored_levels(scene);
        placements = place_meshes(scene);

        std::vector<bool> is_plain(authored.size());
        for (std::size_t i = 0; i < authored.size(); ++i) is_plain[i] = !authored[i];
        std::vector<bool> wants_levels = meshes_of(scene, is_plain);
        for (std::size_t i = 0; i < is_exact.size(); ++i) wants_levels[i] = wants_levels[i] && !is_exact[i];
        levels = generate_all_levels(scene, placements, wants_levels, options);
    }

    std::vector<SmeltLod> lods_of(std::size_t node, std::span<const SmeltRange> draws) const {
        const int mesh = scene.nodes[node].mesh;
        if (!authored[node] && !is_collision[node])
            return generated_lods(draws, levels[mesh], placements[mesh], options);
        SmeltLod only = authored[node] ? authored[node]->lod : SmeltLod{.farthest = FLT_MAX};
        only.draws = draws.front();
        return {only};
    }

    MeshOptions options;
    Scene scene;
    /// By node.
    NodeJoints joints;
    std::vector<bool> is_collision;
    std::vector<std::optional<Authored>> authored;
    /// By mesh.
    std::vector<bool> is_exact;
    std::vector<Placement> placements;
    std::vector<std::vector<Level>> levels;
};

SmeltRange add_nodes(flat::Writer& file, SharedArrays& shared, const Plan& plan,
                     std::span<const GeometryWriter::Written> meshes) {
    std::vector<SmeltNode> stored;
    for (int i = 0; i < std::ssize(plan.scene.nodes); ++i) {
        const Node& node = plan.scene.nodes[i];
        stored.push_back(
            {.name = file.add_text(node.name),
             .parent = node.parent,
             .joint = plan.joints[i],
             .local = std::bit_cast<SmeltTransform>(node.local),
             .flags = plan.is_collision[i] ? std::uint32_t{SMELT_NODE_COLLISION} : 0,
             .mesh = node.mesh,
             .skin = node.skin,
             .light = node.light,
             .camera = node.camera,
             .lod_origin = plan.authored[i] ? plan.authored[i]->group : i,
             .lods = node.mesh == none ? SmeltRange{} : shared.add(plan.lods_of(i, meshes[node.mesh].draws)),
             .properties = add_properties(file, node.properties)});
    }
    return file.add(stored);
}

/// By mesh: the mesh of each of its levels, which are added to the scene.
std::vector<std::vector<int>> add_level_meshes(Plan& plan) {
    std::vector<std::vector<int>> all(plan.levels.size());
    for (int finest = 0; finest < std::ssize(all); ++finest) {
        all[finest] = {finest};
        for (Level& level : plan.levels[finest]) {
            all[finest].push_back(level.indices.empty() ? all[finest].back()
                                                        : static_cast<int>(plan.scene.meshes.size()));
            if (level.indices.empty()) continue;
            Mesh mesh = plan.scene.meshes[finest];
            mesh.name += "_lod" + std::to_string(all[finest].size() - 1);
            for (std::size_t i = 0; i < mesh.subsets.size(); ++i) {
                mesh.subsets[i].indices = std::move(level.indices[i]);
                order_vertices(mesh.subsets[i]);
            }
            std::erase_if(mesh.subsets, [](const Subset& subset) { return subset.indices.empty(); });
            plan.scene.meshes.push_back(std::move(mesh));
        }
    }
    return all;
}

/// Turns a node into a LOD group, with a child for each level, which takes over its morph tracks too.
void split_into_levels(Scene& scene, int group, std::span<const int> meshes, std::span<const SmeltLod> lods) {
    const int first = static_cast<int>(scene.nodes.size()), skin = scene.nodes[group].skin;
    scene.nodes[group].mesh = scene.nodes[group].skin = none;
    for (const SmeltLod& lod : lods) {
        const Detail detail{static_cast<int>(lod.level), lod.nearest, lod.farthest == FLT_MAX ? 0 : lod.farthest};
        std::string name = scene.nodes[group].name + "_lod" + std::to_string(lod.level);
        scene.nodes.push_back(
            {.name = std::move(name), .parent = group, .mesh = meshes[lod.level], .skin = skin, .detail = detail});
    }
    for (Clip& clip : scene.clips) {
        for (std::size_t i = clip.tracks.size(); i-- > 0;) {
            if (clip.tracks[i].node != group || clip.tracks[i].path != Track::Path::Weights) continue;
            clip.tracks[i].node = first;
            for (int level = 1; level < std::ssize(lods); ++level)
                clip.tracks.emplace_back(Track(clip.tracks[i])).node += level;
        }
    }
}

} // namespace

void prepare_meshes(Scene& scene, const Settings& settings) {
    NodeJoints joints = settings.flag("merge_static") ? choose_joints(scene) : NodeJoints();
    Plan plan(std::move(scene), std::move(joints), settings);
    const auto level_meshes = add_level_meshes(plan);
    for (int node = 0; node < std::ssize(plan.authored); ++node) {
        const int mesh = plan.scene.nodes[node].mesh;
        if (mesh == none || plan.authored[node] || plan.levels[mesh].empty()) continue;
        const auto lods = plan.lods_of(node, std::vector<SmeltRange>(level_meshes[mesh].size()));
        split_into_levels(plan.scene, node, level_meshes[mesh], lods);
    }
    scene = std::move(plan.scene);
}

Bytes build_mesh(Scene source, NodeJoints joints, const Settings& settings) {
    Plan plan(std::move(source), std::move(joints), settings);
    Scene& scene = plan.scene;
    SmeltMesh root{.bounds = to_bounds(rest_bounds(scene, plan.placements))};
    const std::vector<Grid> grids = position_grids(scene, plan.placements, plan.is_exact, plan.options);

    flat::Writer file(sizeof root);
    GeometryWriter geometry(file, uv_grids(scene, plan.options), plan.options);
    std::vector<GeometryWriter::Written> meshes;
    meshes.reserve(grids.size());
    for (std::size_t i = 0; i < grids.size(); ++i) {
        meshes.push_back(geometry.add(std::move(scene.meshes[i]), plan.levels[i], grids[i]));
    }
    SharedArrays shared(file);
    const SmeltText unlinked = root.skeleton = file.add_text("");
    root.nodes = add_nodes(file, shared, plan, meshes);
    root.meshes = add_each(file, meshes, [](const GeometryWriter::Written& written) { return written.mesh; });
    root.materials = add_each(file, scene.materials, [&](const Material& material) {
        return SmeltMeshMaterial{file.add_text(material.name), unlinked};
    });
    root.skins = add_skins(file, shared, scene, plan.joints);
    root.lights = add_each(file, scene.lights, [](const Light& light) { return to_stored(light); });
    root.cameras = add_each(file, scene.cameras, [](const Camera& camera) { return to_stored(camera); });
    std::move(geometry).finish(root);
    return file.finish(root, SMELT_MESH_MAGIC, SMELT_MESH_VERSION);
}

} // namespace smelt::model
