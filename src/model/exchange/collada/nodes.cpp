#include "model/exchange/collada/nodes.hpp"

#include "model/exchange/collada/attachments.hpp"
#include "model/exchange/collada/meshes.hpp"
#include "model/exchange/collada/transforms.hpp"
#include "model/pose.hpp"

#include <fmt/core.h>

namespace smelt::model::exchange::collada {
namespace {

constexpr std::size_t deepest_node = 1000;

/// Since 2.8, Blender writes a bind shape matrix that leads only as far as the mesh's parent, not into the world.
bool binds_shapes_to_parents(const Document& document) {
    Scanner tool(content(descendant(document.root().child("asset"), "authoring_tool")));
    return tool.word() == "Blender" && as_number(tool.word().substr(0, 3)) >= 2.8;
}

class NodeReader {
public:
    NodeReader(Document& document, Scene& scene) : document_(document), scene_(scene), meshes_(document, scene) {}

    Instances read(Element visual_scene) {
        if (visual_scene) {
            count_nodes(visual_scene);
            add_children(visual_scene, none);
        } else {
            for (const Element geometry : document_.all("geometry"))
                add_mesh(add({.name = name_of(geometry)}, {}), geometry, {});
        }
        bind_skins();
        return std::move(instances_);
    }

private:
    /// A skin's joints may come after its mesh.
    struct PendingSkin {
        int node = none;
        Element instance;
        const SkinJoints* joints = nullptr;
    };

    /// The <node> that a child of a node is or stands for; null for any other child.
    Element node_of(Element child) {
        if (is(child, "instance_node")) return document_.follow(child, "url", "node");
        return is(child, "node") ? child : Element();
    }

    /// Refuses cycles, and instances of instances that multiply past the limit, before anything is made of them.
    std::size_t count_nodes(Element element, std::size_t depth = 0) {
        if (depth > deepest_node) throw Error(fmt::format("nodes are nested more than {} deep", deepest_node));
        const auto [entry, is_new] = counts_.try_emplace(element, 0);
        if (!is_new && entry->second == 0)
            throw Error(fmt::format("the node {} is in a cycle: it contains itself", quote(name_of(element))));
        if (!is_new) return entry->second;
        std::size_t count = 1;
        for (const Element child : element.children()) {
            if (const Element node = node_of(child))
                count += document_.within(child, [&] { return count_nodes(node, depth + 1); });
            if (count > most_nodes) throw Error(fmt::format("the model has more than {} nodes", most_nodes));
        }
        return entry->second = count;
    }

    int add(Node node, Element element) {
        elements_.push_back(element);
        return add_node(scene_, std::move(node));
    }

    void add_children(Element element, int parent, std::size_t depth = 0) {
        if (depth > deepest_node) throw Error(fmt::format("nodes are nested more than {} deep", deepest_node));
        for (const Element child : element.children()) {
            if (const Element node = node_of(child)) {
                const int index = document_.within(node, [&] { return add_one(node, parent); });
                add_children(node, index, depth + 1);
            }
        }
    }

    int add_one(Element element, int parent) {
        const int index = add({.name = name_of(element),
                               .parent = parent,
                               .local = combine(document_, element, read_steps(document_, element)),
                               .is_joint = attribute(element, "type") == "JOINT",
                               .properties = read_properties(element)},
                              element);
        instances_[element].push_back(index);
        for (const Element child : element.children()) {
            if (is(child, "instance_geometry")) add_mesh(index, document_.follow(child, "url", "geometry"), child);
            if (is(child, "instance_controller")) add_mesh(index, document_.follow(child, "url", "controller"), child);
            if (is(child, "instance_light")) add_light(index, document_.follow(child, "url", "light"));
            if (is(child, "instance_camera")) add_camera(index, document_.follow(child, "url", "camera"));
        }
        return index;
    }

    /// A node has room for one thing of each kind, so any more go to children. Returns the node that took it.
    int attach(int node, int Node::* place, int item, Element source) {
        if (scene_.nodes[node].*place != none) node = add({.name = name_of(source), .parent = node}, {});
        scene_.nodes[node].*place = item;
        return node;
    }

    void add_mesh(int owner, Element source, Element instance) {
        if (!source) return;
        const MeshUse& use = meshes_.use(source, instance);
        if (use.mesh == none) return;
        const int node = attach(owner, &Node::mesh, use.mesh, source);
        if (use.morph) instances_[use.morph].push_back(node);
        if (use.skin) skins_.push_back({node, instance, &*use.skin});
    }

    void add_light(int node, Element source) {
        if (!source) return;
        const Light light = document_.within(source, [&] { return read_light(source); });
        if (is_ambient(source)) {
            const Vec3 color = to_floats(to_vector(light.color) * double{light.intensity});
            scene_.nodes[node].properties["ambient_light"].numbers.assign(color.begin(), color.end());
            return;
        }
        attach(node, &Node::light, static_cast<int>(scene_.lights.size()), source);
        scene_.lights.push_back(light);
    }

    void add_camera(int node, Element source) {
        if (!source) return;
        attach(node, &Node::camera, static_cast<int>(scene_.cameras.size()), source);
        scene_.cameras.push_back(document_.within(source, [&] { return read_camera(source); }));
    }

    /// Of several nodes with one name, a skin means the one under its <skeleton>, and then the one nearest to itself.
    int find_joint(std::string_view name, const PendingSkin& skin, const std::set<Element>& roots) const {
        const auto named = nodes_by_name_.find(name);
        if (named == nodes_by_name_.end())
            throw Error(fmt::format("a skin's joint {} isn't in the scene", quote(name)));
        std::set<int> above_skin;
        for (int at = skin.node; at != none; at = scene_.nodes[at].parent) above_skin.insert(at);
        const auto fitness = [&](const Candidate& candidate) {
            bool is_under_root = false;
            int shared_ancestor = none;
            for (int at = candidate.node; at != none; at = scene_.nodes[at].parent) {
                is_under_root |= roots.contains(elements_[at]);
                if (above_skin.contains(at)) shared_ancestor = std::max(shared_ancestor, at);
            }
            return std::tuple(is_under_root, -candidate.rank, shared_ancestor);
        };
        return std::ranges::max(named->second, {}, fitness).node;
    }

    Skin bind_skin(const PendingSkin& pending, std::span<const glm::dmat4> worlds) const {
        std::set<Element> roots;
        for (const Element skeleton : pending.instance.children("skeleton")) {
            if (const Element root = document_.find("node", content(skeleton))) roots.insert(root);
        }
        Skin skin{.inverse_binds = pending.joints->inverse_binds};
        for (const std::string_view name : pending.joints->names)
            skin.joints.push_back(find_joint(name, pending, roots));
        if (pending.joints->has_anchor) {
            skin.joints.push_back(pending.node);
            skin.inverse_binds.push_back(to_floats(glm::inverse(worlds[pending.node])));
        }
        if (const int parent = scene_.nodes[pending.node].parent;
            parent != none && binds_shapes_to_parents(document_)) {
            for (Mat4& matrix : skin.inverse_binds) matrix = to_floats(to_matrix(matrix) * worlds[parent]);
        }
        return skin;
    }

    void bind_skins() {
        if (skins_.empty()) return;
        for (int node = 0; node < std::ssize(elements_); ++node) {
            int rank = 0;
            for (const char* kind : {"sid", "id", "name"})
                nodes_by_name_[attribute(elements_[node], kind)].push_back({node, rank++});
        }
        const std::vector<glm::dmat4> worlds = world_matrices(scene_, rest_pose(scene_));
        for (const PendingSkin& pending : skins_) {
            scene_.nodes[pending.node].skin = static_cast<int>(scene_.skins.size());
            scene_.skins.push_back(document_.within(pending.instance, [&] { return bind_skin(pending, worlds); }));
        }
    }

    struct Candidate {
        int node = none;
        /// A scoped id beats an id, which beats a name.
        int rank = 0;
    };

    Document& document_;
    Scene& scene_;
    Meshes meshes_;
    Instances instances_;
    /// By node.
    std::vector<Element> elements_;
    /// How many nodes an element gives; zero while that is being counted.
    std::map<Element, std::size_t> counts_;
    std::vector<PendingSkin> skins_;
    std::map<std::string_view, std::vector<Candidate>> nodes_by_name_;
};

} // namespace

Instances read_nodes(Document& document, Element visual_scene, Scene& scene) {
    return NodeReader(document, scene).read(visual_scene);
}

} // namespace smelt::model::exchange::collada
