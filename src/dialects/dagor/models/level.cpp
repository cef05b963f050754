#include "dialects/dagor/models/level.hpp"

#include "compilers/model_load.hpp"
#include "dialects/dagor/models/nodes.hpp"
#include "model/graft.hpp"
#include "model/levels.hpp"
#include "model/mesh/merge.hpp"
#include "model/names.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::dagor {
namespace {

using model::Node;
using model::none;
using model::Scene;

void drop_what_is_not_drawn(engine::Context& context, Level& level) {
    const bool is_dynamic = context.settings().flag("dynamic");
    const auto is_drawn = [&](const Node& node) {
        const bool is_marker = !is_dynamic && (node.name == "occluder_box" || node.name == "floater_box");
        return node.mesh != none && !is_marker && script_flag(node, "renderable").value_or(true);
    };
    auto& nodes = level.scene.nodes;
    const bool has_meshes = !level.scene.meshes.empty(),
               draws_all = has_meshes && std::ranges::none_of(nodes, is_drawn);
    if (!has_meshes) context.warn("this level has no mesh", {level.file});
    if (draws_all) context.warn("no mesh is marked as renderable, so all are drawn", {level.file});
    for (Node& node : nodes) {
        const bool is_out_of_place = node.skin != none && !is_dynamic;
        if (is_out_of_place)
            context.warn(fmt::format("node '{}' is left out: only a dynModel can have a skin", node.name),
                         {level.file});
        if (is_out_of_place || (!draws_all && !is_drawn(node))) node.mesh = node.skin = none;
    }
}

/// By node: its own position if it stays separate.
model::NodeJoints choose_separate_nodes(const Scene& scene, const Settings& settings) {
    const bool keeps_all = settings.flag("all_animated") || settings.flag("all_animated_nodes");
    model::NodeJoints separate(scene.nodes.size(), none);
    for (int i = 0; i < std::ssize(scene.nodes); ++i) {
        const Node& node = scene.nodes[i];
        const bool deforms = node.skin != none || (node.mesh != none && !scene.meshes[node.mesh].targets.empty());
        const bool asks = settings.flag("dynamic") && script_flag(node, "separate_mesh_node").value_or(false);
        if (i == 0 || keeps_all || node.is_joint || node.detail || deforms || asks) separate[i] = i;
    }
    return separate;
}

/// Returns, by node, whether it stays. The others hold nothing afterwards.
std::vector<bool> merge_meshes(Scene& scene, const Settings& settings) {
    model::NodeJoints separate = choose_separate_nodes(scene, settings);
    merge_static_nodes(scene, separate, std::vector<bool>(separate.size()));
    std::vector<bool> stays(separate.size());
    for (std::size_t i = 0; i < stays.size(); ++i) {
        Node& node = scene.nodes[i];
        // Merging leaves its result in a new child, which is needed only below a mesh that deforms.
        if (separate[i] == none && node.mesh != none && scene.nodes[node.parent].mesh == none) {
            scene.meshes[node.mesh].name = scene.nodes[node.parent].name;
            std::swap(node.mesh, scene.nodes[node.parent].mesh);
        }
        stays[i] = separate[i] != none || node.mesh != none;
    }
    return stays;
}

/// Where a node of a level went.
struct Placed {
    /// In the whole: itself, or the nearest above it that stays.
    int node = none;
    /// From its own space to that node's.
    glm::dmat4 offset{1};
    /// Of that node at rest, which is the skeleton's rest for whatever is bound to it.
    glm::dmat4 world{1};
    /// In the level: itself, or the nearest above it that has a joint.
    int bound = 0;
};

bool is_near(const glm::dmat4& a, const glm::dmat4& b) {
    constexpr double tolerance = 1e-5;
    return std::ranges::all_of(std::array{0, 1, 2, 3}, [&](int i) { return glm::distance(a[i], b[i]) < tolerance; });
}

void warn_of_missing_joints(engine::Context& context, const Level& level, const Rig& rig) {
    std::vector<std::string> missing;
    for (const Node& node : level.scene.nodes) {
        if (node.is_joint && rig.joint_of(node.name) == none) missing.push_back(rig.prefix() + node.name);
    }
    if (missing.empty()) return;
    context.warn(model::describe_missing_joints(std::move(missing), "this model") +
                     "; each follows its parent. `addSkinNodes` or `reduceNodes:b=no` keeps more",
                 {level.file});
}

} // namespace

Level read_level(engine::Context& context, const std::string& file) {
    Level level{file, compilers::read_model_file(context, file, "add it, or give that `lod` an `fname`")};
    Scene& scene = level.scene;
    keep_only_nodes_and_meshes(scene);
    supply_missing_ranges(scene);
    drop_what_is_not_drawn(context, level);
    const std::vector<bool> is_bone = find_bones(scene);
    for (std::size_t i = 0; i < is_bone.size(); ++i) {
        Node& node = scene.nodes[i];
        node.is_joint = context.settings().flag("dynamic") &&
                        (is_bone[i] || script_flag(node, "animated_node").value_or(node.is_joint));
    }
    tidy_names(scene);
    add_root(scene);
    return level;
}

void add_level(engine::Context& context, Model& whole, Level level, const model::Detail& detail, const Rig* rig) {
    Scene& scene = level.scene;
    if (rig) {
        warn_of_missing_joints(context, level, *rig);
        rig->move_root(scene);
    }
    scene.nodes.front().name = fmt::format("lod{:02}", detail.level);
    scene.nodes.front().detail = detail;
    const std::vector<bool> stays = merge_meshes(scene, context.settings());

    model::Graft graft(whole.scene, scene, model::Graft::Sameness::Equal);
    std::vector<Placed> placed(stays.size());
    for (int i = 0; i < std::ssize(placed); ++i) {
        const Node& node = scene.nodes[i];
        const Placed above = i == 0 ? Placed() : placed[node.parent];
        placed[i] = {above.node, above.offset * to_matrix(node.local), above.world, above.bound};
        if (!stays[i]) continue;

        model::Transform local = above.offset == glm::dmat4(1) ? node.local : model::decompose(placed[i].offset);
        const int joint = !rig ? none : i == 0 ? rig->mount() : rig->joint_of(node.name);
        if (joint != none && !is_near(rig->world_of(joint), above.world * to_matrix(local)) &&
            glm::determinant(above.world) != 0)
            local = model::decompose(glm::inverse(above.world) * rig->world_of(joint));
        const std::string name =
            i == 0 || detail.level == 0 ? node.name : fmt::format("{}_lod{}", node.name, detail.level);
        placed[i] = {graft.add(i, above.node, name, local), glm::dmat4(1), above.world * to_matrix(local),
                     joint == none ? above.bound : i};
        whole.joints.push_back(joint);
    }
    graft.bind_skins([&](int bone) {
        const Placed& leader = placed[placed[bone].bound];
        return std::pair(leader.node,
                         &leader == &placed[bone] ? glm::dmat4(1) : glm::inverse(leader.world) * placed[bone].world);
    });
}

} // namespace smelt::dagor
