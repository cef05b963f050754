#include "dialects/dagor/models/skeleton.hpp"

#include "compilers/model_load.hpp"
#include "dialects/dagor/models/nodes.hpp"
#include "model/composite.hpp"
#include "model/math.hpp"
#include "model/names.hpp"
#include "model/skeleton.hpp"

#include <fmt/core.h>

#include <ranges>

namespace smelt::dagor {
namespace {

using model::none;
using model::Scene;

/// A file's bare nodes. What a skin or the format says of them is put in their scripts, which survive attaching.
Scene read_nodes(engine::Context& context, const std::string& file) {
    Scene scene = compilers::read_model_file(context, file, "`skel_file` starts at the asset's folder");
    keep_only_nodes_and_meshes(scene);
    const std::vector<bool> is_bone = find_bones(scene);
    const bool adds_bones = context.settings().flag("addSkinNodes");
    Scene bare;
    for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
        const model::Node& node = scene.nodes[i];
        model::Properties script;
        const auto set = [&](const char* name, bool value) { script[name].numbers = {value ? 1.0F : 0.0F}; };
        if (node.is_joint || (adds_bones && is_bone[i])) set("animated_node", true);
        for (const char* name : {"animated_node", "helper_node"}) {
            if (const auto value = script_flag(node, name)) set(name, *value);
        }
        bare.nodes.push_back(
            {.name = node.name, .parent = node.parent, .local = node.local, .properties = std::move(script)});
    }
    return bare;
}

/// Reads each file once, into `parts`.
std::vector<model::Attachment> read_attachments(engine::Context& context, std::span<const Settings> blocks,
                                                std::map<std::string, Scene>& parts) {
    std::vector<model::Attachment> attachments;
    for (const Settings& block : blocks) {
        for (const char* key : {"attach_to", "skel_file", "skel_node"}) {
            if (block.text(key).empty()) throw Error(fmt::format("each `attachSubSkel` needs `{}:t`", key));
        }
        const std::string& file = block.text("skel_file");
        if (!parts.contains(file)) parts[file] = read_nodes(context, file);
        attachments.push_back({file, &parts[file], block.text("attach_to"), block.text("skel_node"),
                               block.text("add_prefix"),
                               read_attachments(context, block.tables("attachSubSkel"), parts)});
    }
    return attachments;
}

/// By node.
using Children = std::vector<std::vector<int>>;

Children list_children(const Scene& scene) {
    Children children(scene.nodes.size());
    for (int i = 1; i < std::ssize(scene.nodes); ++i) children[scene.nodes[i].parent].push_back(i);
    return children;
}

/// The order is the engine's: the children of pruned nodes come after a parent's own, those of the last one first.
void prune(Scene& scene, Children& children, bool keeps_parents) {
    std::vector<bool> stays(scene.nodes.size());
    for (std::size_t i = scene.nodes.size(); i-- > 0;) {
        std::vector<int> lifted;
        for (const int child : children[i] | std::views::reverse) {
            if (stays[child]) continue;
            const model::Transform& above = scene.nodes[child].local;
            for (const int grandchild : children[child]) {
                model::Transform& local = scene.nodes[grandchild].local;
                if (above != model::Transform()) local = model::decompose(to_matrix(above) * to_matrix(local));
                lifted.push_back(grandchild);
            }
        }
        std::erase_if(children[i], [&](int child) { return !stays[child]; });
        stays[i] = script_flag(scene.nodes[i], "animated_node").value_or(keeps_parents && !children[i].empty()) ||
                   script_flag(scene.nodes[i], "helper_node").value_or(false);
        children[i].insert(children[i].end(), lifted.begin(), lifted.end());
    }
}

model::Skeleton store_breadth_first(const Scene& scene, const Children& children,
                                    const std::map<std::string, int>& aliases) {
    model::Skeleton skeleton{.joints = {model::Joint()}};
    std::vector<int> queue{0}, joints(scene.nodes.size(), none);
    for (int joint = 0; joint < std::ssize(queue); ++joint) {
        joints[queue[joint]] = joint;
        for (const int child : children[queue[joint]]) {
            queue.push_back(child);
            skeleton.joints.push_back({scene.nodes[child].name, joint, scene.nodes[child].local});
        }
    }
    if (queue.size() > model::most_joints)
        throw Error(fmt::format("there are more than {} joints", model::most_joints));
    for (const auto& [name, node] : aliases) {
        if (joints[node] != none) skeleton.aliases[name] = joints[node];
    }
    return skeleton;
}

} // namespace

void compile_skeleton(engine::Context& context) {
    const Settings& settings = context.settings();
    Scene scene = read_nodes(context, "");
    std::map<std::string, Scene> parts;
    std::map<std::string, int> aliases;
    const auto attachments = read_attachments(context, settings.tables("attachSubSkel"), parts);
    if (!attachments.empty()) aliases = attach_parts(scene, attachments, model::Namesakes::Refuse);
    tidy_names(scene);
    add_root(scene);
    for (auto& alias : aliases) ++alias.second;

    Children children = list_children(scene);
    if (settings.flag("reduceNodes") && !settings.flag("all_animated_nodes"))
        prune(scene, children, settings.flag("animated_node_animates_parent"));
    const model::Skeleton skeleton = store_breadth_first(scene, children, aliases);
    context.note(fmt::format("{} of {} nodes are joints", skeleton.joints.size(), scene.nodes.size()));
    context.emit(engine::NamePattern::after_stem(".skeleton"), write_skeleton(skeleton));
}

} // namespace smelt::dagor
