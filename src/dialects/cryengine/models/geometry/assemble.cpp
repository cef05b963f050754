#include "dialects/cryengine/models/geometry/assemble.hpp"

#include "base/text.hpp"
#include "dialects/cryengine/models/geometry/mesh_chunks.hpp"
#include "model/mesh/vertices.hpp"
#include "model/pose.hpp"

#include <fmt/core.h>

namespace smelt::cryengine {
namespace {

using model::Mesh;
using model::none;
using model::Scene;
using model::Subset;
using std::int32_t;

struct FileNode {
    std::string name;
    int mesh = none;
    std::string properties;
    /// Comes before its children.
    int parent = none;
    glm::dmat4 local{1};
};

struct Contents {
    /// Complete, and with the scene's materials.
    std::vector<Mesh> meshes;
    std::vector<FileNode> nodes;
    std::span<const Bone> bones;
    bool is_merged = true;
};

/// Nothing refers to a node by its name, so a long one may be cut, between characters.
std::string_view shortened(std::string_view name, std::size_t size) {
    if (name.size() < size) return name;
    std::size_t end = size - 1;
    while (end > 0 && (name[end] & 0xC0) == 0x80) --end;
    return name.substr(0, end);
}

int write_material_name(ChunkWriter& file, const MaterialLibrary& library) {
    const std::vector<int> physics_types(std::max<std::size_t>(library.subs.size(), 1), none);
    FieldWriter out = file.fields().text(library.name, 128).put<int32_t>(library.subs.size(), physics_types);
    for (const SubMaterial& sub : library.subs) out.text(sub.name);
    return file.add(ChunkType::MaterialName, 0x802, out);
}

void write_nodes(ChunkWriter& file, std::span<const FileNode> nodes, std::span<const int> mesh_ids, int material_id) {
    constexpr std::size_t name_size = 64;
    constexpr std::array<int, 3> no_controllers{none, none, none};
    std::vector<int> ids, children(nodes.size());
    ids.reserve(nodes.size());
    for (const FileNode& node : nodes) {
        if (node.parent != none) ++children[node.parent];
    }
    for (const FileNode& node : nodes) {
        const bool is_helper = node.mesh == none;
        const int object =
            is_helper ? file.add(ChunkType::Helper, 0x744, file.fields().zeros(16)) : mesh_ids[node.mesh];
        FieldWriter out = file.fields().text(shortened(node.name, name_size), name_size);
        out.put<int32_t>(object, node.parent == none ? none : ids[node.parent], children[ids.size()],
                         is_helper ? none : material_id);
        out.zeros(4);
        for (int column = 0; column < 4; ++column) {
            const glm::dvec4 axis = node.local[column] * (column == 3 ? centimetres_per_metre : 1);
            out.put<float>(axis.x, axis.y, axis.z, 0);
        }
        out.zeros(40).put<int32_t>(no_controllers, node.properties.size()).words(as_bytes(node.properties), 1);
        ids.push_back(file.add(ChunkType::Node, 0x824, out));
    }
}

Bytes write_file(Contents contents, const MaterialLibrary& library, bool big_endian) {
    ChunkWriter file(big_endian);
    file.add_export_flags(FloatVertices | CustomNormals | (contents.is_merged ? NodesMerged : 0U));
    if (!contents.bones.empty()) write_bones(file, contents.bones);
    const int material_id = write_material_name(file, library);
    std::vector<int> mesh_ids;
    mesh_ids.reserve(contents.meshes.size());
    for (Mesh& mesh : contents.meshes) mesh_ids.push_back(write_mesh(file, std::move(mesh)));
    write_nodes(file, contents.nodes, mesh_ids, material_id);
    return file.finish();
}

/// Turns the scene's materials into sub-materials of the file's one library.
GeometryFile finish(const Assembler& assembler, Contents contents) {
    const MaterialPlan& plan = assembler.materials;
    int library = none;
    for (Mesh& mesh : contents.meshes) {
        for (Subset& subset : mesh.subsets) {
            const MaterialPlan::Slot slot = plan.slots.at(subset.material);
            if (library != none && slot.library != library) {
                throw Error(fmt::format("one file uses the material libraries '{}' and '{}'",
                                        plan.libraries[library].name, plan.libraries[slot.library].name),
                            "give its materials the same library");
            }
            library = slot.library;
            subset.material = slot.sub;
        }
    }
    if (library == none) return {};
    return {write_file(std::move(contents), plan.libraries[library], assembler.big_endian), library};
}

/// A copy of a node's mesh, without the triangles of physics proxies.
Mesh visible_mesh(const Assembler& assembler, int node) {
    Mesh mesh = assembler.scene.meshes[assembler.scene.nodes[node].mesh];
    std::erase_if(mesh.subsets, [&](const Subset& subset) {
        const auto [library, sub] = assembler.materials.slots.at(subset.material);
        return assembler.materials.libraries[library].subs[sub].is_proxy();
    });
    return mesh;
}

/// Gives each vertex to one bone, or to none.
void bind_rigidly(Subset& subset, int bone) {
    subset.influences = bone == none ? 0 : 1;
    subset.joints.assign(subset.influences * subset.positions.size(), static_cast<std::uint16_t>(bone));
    subset.weights.assign(subset.joints.size(), 1);
}

/// By node: from its mesh's space into that of `top`.
std::vector<glm::dmat4> matrices_below(const Scene& scene, int top) {
    model::Pose pose = model::rest_pose(scene);
    for (int node = top; node != none; node = scene.nodes[node].parent) pose.locals[node] = {};
    return model::world_matrices(scene, pose);
}

/// A skinned mesh is where its joints put it, whatever its own node does.
glm::dmat4 mesh_matrix(const Scene& scene, int node, std::span<const glm::dmat4> matrices) {
    if (scene.nodes[node].skin == none) return matrices[node];
    const model::Skin& skin = scene.skins[scene.nodes[node].skin];
    return matrices[skin.joints.front()] * model::to_matrix(skin.inverse_binds.front());
}

void add_part(Mesh& whole, Mesh part, const glm::dmat4& matrix, const Scene& scene) {
    model::transform_mesh(part, matrix);
    complete_mesh(part, scene);
    std::ranges::move(part.subsets, std::back_inserter(whole.subsets));
}

std::string properties_of(const Markup& markup, std::span<const int> nodes) {
    std::vector<std::string> texts;
    for (const int node : nodes) {
        if (markup.properties.contains(node)) texts.push_back(markup.properties.at(node));
    }
    return join(texts, "\n");
}

} // namespace

GeometryFile Assembler::merged(const std::string& name, std::span<const int> drawn, int top) const {
    const std::vector<glm::dmat4> matrices = matrices_below(scene, top);
    Contents contents{{Mesh()}, {{name, 0, properties_of(markup, drawn)}}};
    for (const int node : drawn) {
        Mesh part = visible_mesh(*this, node);
        for (Subset& subset : part.subsets) bind_rigidly(subset, none);
        add_part(contents.meshes[0], std::move(part), mesh_matrix(scene, node, matrices), scene);
    }
    return finish(*this, std::move(contents));
}

GeometryFile Assembler::hierarchy(std::span<const int> drawn, const std::vector<bool>& members, int top) const {
    const std::vector<glm::dmat4> matrices = matrices_below(scene, top);
    Contents contents{.is_merged = false};
    // By the scene's mesh, and by the node too where a skin keeps instances apart.
    std::map<std::pair<int, int>, int> written;
    const auto mesh_of = [&](int node) {
        const bool has_skin = scene.nodes[node].skin != none;
        const auto [entry, is_new] = written.try_emplace({scene.nodes[node].mesh, has_skin ? node : none}, none);
        if (!is_new) return entry->second;
        Mesh part = visible_mesh(*this, node), whole;
        for (Subset& subset : part.subsets) bind_rigidly(subset, none);
        add_part(whole, std::move(part),
                 has_skin ? glm::inverse(matrices[node]) * mesh_matrix(scene, node, matrices) : glm::dmat4(1), scene);
        if (whole.subsets.empty()) return none;
        contents.meshes.push_back(std::move(whole));
        return entry->second = static_cast<int>(contents.meshes.size() - 1);
    };
    std::vector<int> places(members.size(), none);
    for (int i = 0; i < std::ssize(members); ++i) {
        if (!members[i] || (i == top && scene.nodes[i].mesh == none)) continue;
        const model::Node& node = scene.nodes[i];
        places[i] = static_cast<int>(contents.nodes.size());
        contents.nodes.push_back({node.name, std::ranges::binary_search(drawn, i) ? mesh_of(i) : none,
                                  properties_of(markup, std::array{i}), i == top ? none : places[node.parent],
                                  i == top ? glm::dmat4(1) : model::to_matrix(node.local)});
    }
    return finish(*this, std::move(contents));
}

GeometryFile Assembler::skinned(const std::string& name, std::span<const int> drawn, const Rig& rig) const {
    Contents contents{{Mesh()}, {{name, 0, properties_of(markup, drawn)}}, rig.bones()};
    for (const int node : drawn) {
        Mesh part = visible_mesh(*this, node);
        const int skin = scene.nodes[node].skin;
        for (Subset& subset : part.subsets) {
            if (skin == none || subset.influences == 0) {
                bind_rigidly(subset, std::max(rig.bone_carrying(node), 0));
                continue;
            }
            const std::vector<int>& joints = scene.skins[skin].joints;
            // A vertex with no weight gets the skin's first joint, so this comes before they are renumbered.
            model::limit_weights(subset, most_influences);
            for (std::uint16_t& joint : subset.joints)
                joint = static_cast<std::uint16_t>(rig.bone_carrying(joints[joint]));
        }
        add_part(contents.meshes[0], std::move(part), rig.placement_of(node), scene);
    }
    return finish(*this, std::move(contents));
}

GeometryFile Assembler::skeleton(const std::string& name, const Rig& rig) const {
    constexpr float side = 0.001F;
    Subset triangle{.indices = {0, 1, 2}, .positions = {{0, 0, 0}, {side, 0, 0}, {0, side, 0}}};
    bind_rigidly(triangle, 0);
    Contents contents{{Mesh{.subsets = {triangle}}}, {{name, 0}}, rig.bones()};
    complete_mesh(contents.meshes[0], scene);
    contents.meshes[0].subsets[0].material = 0;
    // With no mesh in the source there is no .mtl to name, and the engine uses its default.
    const MaterialLibrary library = scene.meshes.empty() ? MaterialLibrary() : materials.libraries.front();
    return {write_file(std::move(contents), library, big_endian), scene.meshes.empty() ? none : 0};
}

} // namespace smelt::cryengine
