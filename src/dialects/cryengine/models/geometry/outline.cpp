#include "dialects/cryengine/models/geometry/outline.hpp"

namespace smelt::cryengine {
namespace {

using std::int32_t;
using std::uint32_t;

constexpr std::size_t material_name_size = 128;

MaterialOutline read_material(const Chunk& chunk) {
    FieldReader in = chunk.reader();
    MaterialOutline material{in.text(material_name_size)};
    const auto count = in.get<uint32_t>();
    material.physics = count == 0 ? in.get<int32_t>() : -1;
    while (material.subs.size() < count) material.subs.push_back({"", in.get<int32_t>()});
    for (MaterialOutline::Sub& sub : material.subs) sub.name = in.text();
    return material;
}

/// Its sub-materials are chunks of their own, whose ids it lists.
MaterialOutline read_old_material(const Chunk& chunk, std::vector<int>& children) {
    constexpr std::size_t most_children = 32;
    FieldReader in = chunk.reader();
    in.take(8);
    MaterialOutline material{in.text(material_name_size), in.get<int32_t>()};
    children.resize(std::min<std::size_t>(in.get<uint32_t>(), most_children));
    for (int& id : children) id = in.get<int32_t>();
    return material;
}

std::map<int, MaterialOutline> read_materials(const ChunkFile& file) {
    std::map<int, MaterialOutline> materials;
    std::map<int, std::vector<int>> children;
    for (const Chunk& chunk : file.chunks) {
        if (chunk.type != ChunkType::MaterialName) continue;
        if (chunk.version < 0x800 || chunk.version > 0x802) throw unknown_version(chunk);
        materials[chunk.id] =
            chunk.version == 0x802 ? read_material(chunk) : read_old_material(chunk, children[chunk.id]);
    }
    for (const auto& [id, ids] : children) {
        for (const int child : ids) {
            const auto found = materials.find(child);
            materials[id].subs.push_back(found == materials.end()
                                             ? MaterialOutline::Sub{"", -1}
                                             : MaterialOutline::Sub{found->second.name, found->second.physics});
        }
    }
    for (const auto& [id, ids] : children) {
        for (const int child : ids) materials.erase(child);
    }
    return materials;
}

NodeOutline read_node(const Chunk& chunk) {
    if (chunk.version != 0x823 && chunk.version != 0x824) throw unknown_version(chunk);
    FieldReader in = chunk.reader();
    std::string name = in.text(64);
    const auto [object, parent, children, material, unused] = in.get<int32_t, 5>();
    NodeOutline node{std::move(name), "", object, parent, material};
    for (auto& column : node.local) std::copy_n(in.get<float, 4>().begin(), column.size(), column.begin());
    for (double& offset : node.local.back()) offset /= centimetres_per_metre;
    in.take(52);
    node.properties = in.text(in.get<uint32_t>());
    return node;
}

MeshOutline read_mesh(const Chunk& chunk) {
    FieldReader in = chunk.reader();
    if (chunk.version == 0x744 || chunk.version == 0x745) {
        const auto [flags, vertices, uvs, faces] = in.get<int32_t, 4>();
        return {false, vertices, std::int64_t{faces} * 3};
    }
    if (chunk.version != 0x800 && chunk.version != 0x801) throw unknown_version(chunk);
    const auto [flags, physics_flags, vertices, indices, subset_count, subsets, animation] = in.get<int32_t, 7>();
    in.take(64);
    const bool has_physics = std::ranges::max(in.get<int32_t, 4>()) > 0;
    return {true, vertices, indices, subset_count, subsets, has_physics};
}

std::vector<SubsetOutline> read_subsets(const Chunk& chunk) {
    FieldReader in = chunk.reader();
    const uint32_t count = in.get<uint32_t, 4>()[1];
    std::vector<SubsetOutline> subsets;
    while (subsets.size() < count) {
        const auto [first_index, indices, first_vertex, vertices, material] = in.get<int32_t, 5>();
        subsets.push_back(
            {first_index, indices, first_vertex, vertices, material, in.get<float>(), in.get<float, 3>()});
    }
    return subsets;
}

} // namespace

GeometryOutline read_outline(const ChunkFile& file) {
    GeometryOutline outline{read_materials(file)};
    for (const Chunk& chunk : file.chunks) {
        if (chunk.type == ChunkType::Node) outline.nodes[chunk.id] = read_node(chunk);
        if (chunk.type == ChunkType::Mesh) outline.meshes[chunk.id] = read_mesh(chunk);
        if (chunk.type == ChunkType::MeshSubsets) outline.subsets[chunk.id] = read_subsets(chunk);
    }
    return outline;
}

} // namespace smelt::cryengine
