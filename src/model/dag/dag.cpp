// Dagor's world is left-handed with Y up, so reversing Z gives Smelt's. Its exporters leave each object in the
// modeller's own right-handed axes, and swap Y and Z in the matrices of the top nodes: the two mirrors cancel.

#include "model/dag/dag.hpp"

#include "model/dag/parts.hpp"

#include <fmt/core.h>

#include <unordered_map>

namespace smelt::model {
namespace dag {
namespace {

const glm::dmat4 identity(1), reverse_z(glm::dmat3(1, 0, 0, 0, 1, 0, 0, 0, -1));

bool mirrors(const glm::dmat4& matrix) {
    return glm::determinant(matrix) < 0;
}

/// Where one of the file's nodes went.
struct Placed {
    int node = none;
    /// In Dagor's world.
    glm::dmat4 world{1};
    /// From its coordinates in the file to those in the scene.
    glm::dmat4 inward{1};
};

class Import {
public:
    Import(const File& file, const ImportHost& host) : file_(file), host_(host), placed_(file.nodes.size()) {
        for (std::size_t i = 0; i < placed_.size(); ++i) {
            const FileNode& node = file.nodes[i];
            placed_[i].world = node.parent == none ? node.local : placed_[node.parent].world * node.local;
            by_id_.emplace(node.id, i);
        }
    }

    Scene run() && {
        const glm::dmat4 axes = choose_axes();
        for (std::size_t i = 0; i < placed_.size(); ++i) add_node(file_.nodes[i], axes, placed_[i]);
        for (std::size_t i = 0; i < placed_.size(); ++i) {
            const FileNode& node = file_.nodes[i];
            if (node.geometry && !node.geometry->faces.empty()) add_mesh(node, placed_[i]);
            if (!node.left_out.empty())
                host_.warn(fmt::format("node '{}' has {}, which Smelt leaves out", node.name, node.left_out));
        }
        return std::move(scene_);
    }

private:
    /// Nodes whose axes are Dagor's own have their Z reversed too, so that either kind of file gives no mirrors.
    glm::dmat4 choose_axes() const {
        int balance = 0;
        for (std::size_t i = 0; i < placed_.size(); ++i) {
            if (file_.nodes[i].parent == 0) balance += mirrors(placed_[i].world) ? 1 : -1;
        }
        return balance < 0 ? reverse_z : identity;
    }

    void add_node(const FileNode& node, const glm::dmat4& axes, Placed& placed) {
        const Placed above = node.parent == none ? Placed{.inward = reverse_z} : placed_[node.parent];
        const glm::dmat4 into_parent = above.inward * node.local, local = into_parent * axes;
        if (node.parent == none && node.name.empty() && !node.geometry) { // The root only holds the file together.
            placed.inward = into_parent;
            return;
        }
        const Transform transform = decompose(local);
        // Shear, which no transform can hold, passes on to the mesh and the children.
        const bool shears = !is_free_of_shear(local) && glm::determinant(to_matrix(transform)) != 0;
        placed.inward = shears ? glm::inverse(to_matrix(transform)) * into_parent : axes;
        placed.node = static_cast<int>(scene_.nodes.size());

        Node& added = scene_.nodes.emplace_back(Node{std::string(node.name), above.node, transform});
        added.properties = read_script(node, host_);
        const auto animated = added.properties.find("animated_node");
        added.is_joint = animated != added.properties.end() && animated->second == material::Parameter{{1}};
    }

    /// Only materials that nodes name are made.
    int material_for(std::size_t number) {
        if (number >= file_.materials.size()) return none;
        const auto [entry, is_new] = materials_.try_emplace(number, static_cast<int>(scene_.materials.size()));
        if (is_new) scene_.materials.push_back(make_material(file_.materials[number], file_, scene_));
        return entry->second;
    }

    void add_mesh(const FileNode& node, const Placed& placed) {
        std::vector<int> materials(std::max<std::size_t>(node.materials.size(), 1), none);
        for (std::size_t slot = 0; slot < node.materials.size(); ++slot)
            materials[slot] = material_for(node.materials[slot]);
        Mesh mesh = make_mesh(node, materials, mirrors(placed.world), host_);

        // Bones take a skin from the world, where it was bound.
        const bool is_skinned = !node.geometry->bones.empty();
        const glm::dmat4 matrix = is_skinned ? reverse_z * placed.world : placed.inward;
        if (matrix != identity) transform_mesh(mesh, matrix);

        Node& holder = scene_.nodes[placed.node];
        holder.mesh = static_cast<int>(scene_.meshes.size());
        scene_.meshes.push_back(std::move(mesh));
        if (is_skinned) holder.skin = add_skin(node);
        if (!node.is_renderable) holder.properties["renderable"] = {{0}};
    }

    int add_skin(const FileNode& node) {
        Skin skin;
        for (const Bone& bone : node.geometry->bones) {
            const auto found = by_id_.find(bone.node_id);
            if (found == by_id_.end() || placed_[found->second].node == none) {
                throw Error(fmt::format("the skin of node '{}' has a bone that the file lacks", node.name),
                            "export its bones too");
            }
            const Placed& joint = placed_[found->second];
            skin.joints.push_back(joint.node);
            skin.inverse_binds.push_back(to_floats(joint.inward * glm::inverse(bone.bind) * reverse_z));
        }
        scene_.skins.push_back(std::move(skin));
        return static_cast<int>(scene_.skins.size() - 1);
    }

    const File& file_;
    const ImportHost& host_;
    Scene scene_;
    /// By the file's nodes.
    std::vector<Placed> placed_;
    std::unordered_map<std::uint16_t, std::size_t> by_id_;
    std::map<std::size_t, int> materials_;
};

Scene read_scene(ByteView bytes, const ImportHost& host) {
    const File file = read_file(bytes);
    return Import(file, host).run();
}

} // namespace
} // namespace dag

Importer dag_importer() {
    return {{".dag"}, {"mesh", "skeleton", "material", "texture"}, dag::is_dag, dag::read_scene};
}

} // namespace smelt::model
