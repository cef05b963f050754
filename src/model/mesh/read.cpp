#include "model/mesh/read.hpp"

#include "model/mesh/buffer.hpp"
#include "model/mesh/unpack.hpp"
#include "model/validate.hpp"

#include <cfloat>
#include <set>

namespace smelt::model {
namespace {

ByteView bytes_in(ByteView buffer, SmeltBufferRange range, std::size_t item_size) {
    const std::uint64_t size = std::uint64_t{range.count} * item_size;
    expect_intact(range.offset + size <= buffer.size(), "a range leads outside its buffer");
    return buffer.subspan(range.offset, size);
}

template <typename T>
std::vector<T> items_in(ByteView buffer, SmeltBufferRange range) {
    const ByteView bytes = bytes_in(buffer, range, sizeof(T));
    std::vector<T> items(range.count);
    std::ranges::copy(bytes, reinterpret_cast<std::uint8_t*>(items.data()));
    return items;
}

void read_meshes(const flat::Reader& file, MeshProduct& product) {
    for (const SmeltNodeMesh& stored : file.items<SmeltNodeMesh>(product.root.meshes)) {
        Mesh& mesh = product.scene.meshes.emplace_back(Mesh{file.text(stored.name)});
        for (const SmeltMorphTarget& target : file.items<SmeltMorphTarget>(stored.targets)) {
            mesh.targets.push_back({file.text(target.name), target.default_weight});
        }
        auto& layouts = product.subsets.emplace_back();
        for (const SmeltSubset& part : file.items<SmeltSubset>(stored.subsets)) {
            layouts.push_back({part, file.items<SmeltAttribute>(part.attributes)});
            const ByteView vertices = bytes_in(product.vertices, part.vertices, part.vertex_size);
            Subset& subset =
                mesh.subsets.emplace_back(unpack_vertices(vertices, part.vertex_size, layouts.back().attributes));
            subset.material = part.material;
            for (const SmeltBufferRange deltas : file.items<SmeltBufferRange>(part.morphs)) {
                subset.morphs.push_back(unpack_morph(items_in<SmeltMorphDelta>(product.morphs, deltas)));
            }
        }
    }
}

void check_draw(const MeshProduct& product, const SmeltDraw& draw, const SmeltSubset& subset) {
    const auto check = [&](const std::vector<std::uint32_t>& indices) {
        expect_intact(indices.size() % 3 == 0 && (indices.empty() || std::ranges::max(indices) < subset.vertices.count),
                      "triangles don't match their vertices");
    };
    check(product.indices_of(draw, subset));
    for (const SmeltMeshlet& meshlet : product.meshlets_of(draw)) check(product.indices_of(meshlet));
}

/// The meshes and their arrays of draws that have been seen. Instances share them.
using CheckedDraws = std::set<std::pair<int, std::uint32_t>>;

std::vector<MeshProduct::Lod> read_lods(const flat::Reader& file, const SmeltNode& node, MeshProduct& product,
                                        CheckedDraws& checked) {
    expect_intact((node.mesh == none) == (node.lods.count == 0) && node.mesh >= none &&
                      node.mesh < std::ssize(product.subsets),
                  "a node's mesh is missing");
    std::vector<MeshProduct::Lod> lods;
    for (const SmeltLod& lod : file.items<SmeltLod>(node.lods)) {
        const auto& subsets = product.subsets[node.mesh];
        expect_intact(lod.draws.count == subsets.size() && lod.level < most_nodes,
                      "a level of detail doesn't match its mesh");
        const auto& draws = lods.emplace_back(MeshProduct::Lod{lod, file.items<SmeltDraw>(lod.draws)}).draws;
        if (!checked.emplace(node.mesh, lod.draws.offset).second) continue;
        for (std::size_t i = 0; i < draws.size(); ++i) {
            check_draw(product, draws[i], subsets[i].stored);
            if (lods.size() == 1)
                product.scene.meshes[node.mesh].subsets[i].indices = product.indices_of(draws[i], subsets[i].stored);
        }
    }
    return lods;
}

/// Marks the child of its LOD group that the last node lies under.
void restore_detail(Scene& scene, int group, const SmeltLod& lod) {
    int child = static_cast<int>(scene.nodes.size() - 1);
    while (child != none && scene.nodes[child].parent != group) child = scene.nodes[child].parent;
    expect_intact(child != none, "a node lies outside its LOD group");
    if (scene.nodes[child].detail) return;
    scene.nodes[child].detail = {static_cast<int>(lod.level), lod.nearest, lod.farthest == FLT_MAX ? 0 : lod.farthest};
}

void read_nodes(const flat::Reader& file, MeshProduct& product) {
    CheckedDraws checked;
    for (const SmeltNode& stored : file.items<SmeltNode>(product.root.nodes)) {
        const auto index = std::ssize(product.nodes);
        expect_intact(stored.parent >= none && stored.parent < index && stored.joint >= none,
                      "its nodes don't form a tree");
        expect_intact(stored.lod_origin >= none && stored.lod_origin <= index, "a node lies outside its LOD group");
        Node& node = product.scene.nodes.emplace_back(Node{.name = file.text(stored.name),
                                                           .parent = stored.parent,
                                                           .local = std::bit_cast<Transform>(stored.local),
                                                           .is_joint = stored.joint != none,
                                                           .mesh = stored.mesh,
                                                           .skin = stored.skin,
                                                           .light = stored.light,
                                                           .camera = stored.camera});
        for (const SmeltParameter& property : file.items<SmeltParameter>(stored.properties)) {
            node.properties[file.text(property.name)] = {file.items<float>(property.numbers), file.text(property.text)};
        }
        product.joints.push_back(stored.joint);
        product.nodes.push_back({stored, read_lods(file, stored, product, checked)});
        if (stored.mesh != none && stored.lod_origin != index) {
            restore_detail(product.scene, stored.lod_origin, product.nodes.back().lods.front().stored);
        }
    }
}

void read_skins(const flat::Reader& file, MeshProduct& product) {
    std::map<int, int> node_of;
    for (int node = 0; node < std::ssize(product.joints); ++node) node_of.emplace(product.joints[node], node);
    node_of.erase(none);
    for (const SmeltSkin& stored : file.items<SmeltSkin>(product.root.skins)) {
        Skin& skin = product.scene.skins.emplace_back(Skin{.inverse_binds = file.items<Mat4>(stored.inverse_binds)});
        for (const std::int32_t joint : file.items<std::int32_t>(stored.joints)) {
            expect_intact(node_of.contains(joint), "a skin has a joint that no node has");
            skin.joints.push_back(node_of[joint]);
        }
    }
}

void read_lights_and_cameras(const flat::Reader& file, MeshProduct& product) {
    for (const SmeltLight& light : file.items<SmeltLight>(product.root.lights)) {
        expect_intact(light.kind <= SMELT_LIGHT_SPOT, "a light's kind is unknown");
        product.scene.lights.push_back({static_cast<Light::Kind>(light.kind), std::to_array(light.color),
                                        light.intensity, light.range, light.inner_angle, light.outer_angle});
    }
    for (const SmeltCamera& camera : file.items<SmeltCamera>(product.root.cameras)) {
        product.scene.cameras.push_back(
            {camera.orthographic != 0, camera.height, camera.aspect, camera.near_plane, camera.far_plane});
    }
}

} // namespace

std::vector<std::uint32_t> MeshProduct::indices_of(const SmeltDraw& draw, const SmeltSubset& subset) const {
    if (subset.index_size == sizeof(std::uint32_t)) return items_in<std::uint32_t>(indices, draw.indices);
    expect_intact(subset.index_size == sizeof(std::uint16_t), "a size of index is unknown");
    const auto narrow = items_in<std::uint16_t>(indices, draw.indices);
    return {narrow.begin(), narrow.end()};
}

std::vector<SmeltMeshlet> MeshProduct::meshlets_of(const SmeltDraw& draw) const {
    return items_in<SmeltMeshlet>(meshlets, draw.meshlets);
}

std::vector<std::uint32_t> MeshProduct::indices_of(const SmeltMeshlet& meshlet) const {
    const auto own = items_in<std::uint32_t>(meshlets, meshlet.vertices);
    std::vector<std::uint32_t> corners;
    for (const std::uint8_t corner : bytes_in(meshlets, meshlet.triangles, 3)) {
        expect_intact(corner < own.size(), "a meshlet's triangles don't match its vertices");
        corners.push_back(own[corner]);
    }
    return corners;
}

MeshProduct read_mesh(ByteView bytes) {
    const flat::Reader file(bytes, SMELT_MESH_MAGIC, SMELT_MESH_VERSION);
    const auto root = file.root<SmeltMesh>();
    MeshProduct product{.links = {file.text(root.skeleton)},
                        .root = root,
                        .vertices = read_buffer(file, root.vertices),
                        .indices = read_buffer(file, root.indices),
                        .morphs = read_buffer(file, root.morphs),
                        .meshlets = read_buffer(file, root.meshlets)};
    for (const SmeltMeshMaterial& material : file.items<SmeltMeshMaterial>(root.materials)) {
        product.scene.materials.push_back({file.text(material.name)});
        product.links.materials.push_back(file.text(material.product));
    }
    read_meshes(file, product);
    read_nodes(file, product);
    read_skins(file, product);
    read_lights_and_cameras(file, product);
    try {
        validate(product.scene);
    } catch (const Error& error) {
        expect_intact(false, error.what());
    }
    return product;
}

} // namespace smelt::model
