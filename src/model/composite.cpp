#include "model/composite.hpp"

#include "base/text.hpp"
#include "model/graft.hpp"
#include "model/names.hpp"
#include "model/pose.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace smelt::model {
namespace {

/// Whether one of the attachments, at any depth, attaches to this prefixed name.
bool is_target(std::span<const Attachment> attachments, const std::string& prefix, const std::string& name) {
    return std::ranges::any_of(attachments, [&](const Attachment& one) {
        return prefix + one.to == name || is_target(one.attachments, prefix + one.prefix, name);
    });
}

/// By node: its name if it is below `top`; nothing for the others. Empty names stay empty.
std::vector<std::optional<std::string>> names_below(const Scene& scene, int top, Namesakes namesakes) {
    std::vector<std::optional<std::string>> names(scene.nodes.size());
    std::vector<std::string*> named;
    for (std::size_t i = 0; i < names.size(); ++i) {
        const Node& node = scene.nodes[i];
        if (node.parent != top && (node.parent == none || !names[node.parent])) continue;
        std::string& name = names[i].emplace(node.name);
        if (!name.empty()) named.push_back(&name);
    }
    if (namesakes == Namesakes::Rename) UniqueNames(UniqueNames::Use::Label, "").make_unique(named);
    return names;
}

Error missing_node(std::string_view where, const std::string& name, std::span<const Node> nodes) {
    std::vector<std::string> names(nodes.size());
    std::ranges::transform(nodes, names.begin(), &Node::name);
    return Error(fmt::format("{} has no node '{}'", where, name), did_you_mean(name, names));
}

class Assembly {
public:
    Assembly(Scene& scene, Namesakes namesakes) : scene_(scene), namesakes_(namesakes) {
        const auto names = names_below(scene, none, namesakes);
        for (int i = 0; i < std::ssize(names); ++i) {
            scene.nodes[i].name = *names[i];
            const bool is_coarser_level = scene.nodes[i].detail && scene.nodes[i].detail->level > 0;
            if (!is_coarser_level) make_joint(i);
        }
    }

    void attach_all(std::span<const Attachment> attachments, const std::string& prefix, const std::string& number) {
        for (std::size_t i = 0; i < attachments.size(); ++i) {
            const Attachment& one = attachments[i];
            const std::string own_number = number + std::to_string(i + 1);
            try {
                attach(one, prefix);
            } catch (const Error& error) {
                throw Error(
                    fmt::format("attachment {} ('{}' at '{}'): {}", own_number, one.file, one.to, error.what()));
            }
            attach_all(one.attachments, prefix + one.prefix, own_number + '.');
        }
    }

    /// Joints come first, so that only the nodes that hold stray meshes are renamed.
    std::map<std::string, int> finish() {
        if (!repeated_.empty()) {
            throw Error(fmt::format("the skeleton has more than one node of these names: '{}'",
                                    join(std::vector(repeated_.begin(), repeated_.end()), "', '")),
                        "rename them, or give each attachment a prefix of its own");
        }
        std::vector<std::string*> names;
        for (const bool joints : {true, false}) {
            for (Node& node : scene_.nodes) {
                if (node.is_joint == joints) names.push_back(&node.name);
            }
        }
        UniqueNames(UniqueNames::Use::Label, "node").make_unique(names);
        std::erase_if(aliases_, [&](const auto& alias) { return joints_.contains(alias.first); });
        return aliases_;
    }

private:
    int make_joint(int position) {
        Node& node = scene_.nodes[position];
        node.is_joint = true;
        if (!node.name.empty() && !joints_.emplace(node.name, position).second) {
            if (namesakes_ == Namesakes::Rename) {
                throw Error(fmt::format("the skeleton has a '{}' already", node.name),
                            "give this attachment a `prefix` of its own");
            }
            repeated_.insert(node.name);
        }
        if (++joint_count_ > most_joints) throw Error(fmt::format("there are more than {} joints", most_joints));
        return position;
    }

    void attach(const Attachment& one, const std::string& outer_prefix) {
        const Scene& part = *one.scene;
        const auto found = joints_.find(outer_prefix + one.to);
        if (found == joints_.end()) throw missing_node("the skeleton", outer_prefix + one.to, scene_.nodes);
        const int top = static_cast<int>(std::ranges::find(part.nodes, one.node, &Node::name) - part.nodes.begin());
        if (top == std::ssize(part.nodes)) throw missing_node("the file", one.node, part.nodes);

        const std::string prefix = outer_prefix + one.prefix, top_name = prefix + one.node;
        const auto names = names_below(part, top, namesakes_);
        Graft graft(scene_, part, Graft::Sameness::Equal);
        std::vector<int> placed(part.nodes.size(), none);
        // The top node makes way for its target, unless a nested attachment could find it in no other way.
        const bool keeps_top = is_target(one.attachments, prefix, top_name) && !joints_.contains(top_name) &&
                               std::ranges::count(names, one.node) == 0;
        const int target = placed[top] =
            keeps_top ? make_joint(graft.add(top, found->second, top_name, {})) : found->second;
        aliases_.emplace(top_name, target);

        const auto worlds = world_matrices(part, rest_pose(part));
        const auto from_top = [&](int node) {
            return node == top ? glm::dmat4(1) : glm::inverse(worlds[top]) * worlds[node];
        };
        for (int i = 0; i < std::ssize(part.nodes); ++i) {
            const Node& node = part.nodes[i];
            if (names[i]) {
                placed[i] = make_joint(
                    graft.add(i, placed[node.parent], names[i]->empty() ? "" : prefix + *names[i], node.local));
            } else if ((node.mesh != none || node.light != none || node.camera != none) && !(i == top && keeps_top)) {
                graft.add(i, target, prefix + node.name, decompose(from_top(i)));
            }
        }
        graft.bind_skins([&](int joint) {
            return placed[joint] == none ? std::pair(target, from_top(joint)) : std::pair(placed[joint], glm::dmat4(1));
        });
    }

    Scene& scene_;
    Namesakes namesakes_;
    std::size_t joint_count_ = 0;
    std::map<std::string, int> joints_;
    std::set<std::string> repeated_;
    std::map<std::string, int> aliases_;
};

} // namespace

std::map<std::string, int> attach_parts(Scene& scene, std::span<const Attachment> attachments, Namesakes namesakes) {
    Assembly assembly(scene, namesakes);
    assembly.attach_all(attachments, "", "");
    return assembly.finish();
}

} // namespace smelt::model
