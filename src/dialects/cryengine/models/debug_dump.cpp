#include "base/text.hpp"
#include "dialects/cryengine/models/dump.hpp"
#include "dialects/cryengine/models/geometry/outline.hpp"

#include <fmt/core.h>

#include <set>

namespace smelt::cryengine {
namespace {

using Matrix = decltype(NodeOutline::local);

constexpr const char* error_mark = "  ** ERROR **";

const char* mark_unless(bool is_valid) {
    return is_valid ? "" : error_mark;
}

std::string physics_name(int type) {
    constexpr int solid = 0x1000, proxy = 0x1100;
    return type == -1 ? "none" : type == solid ? "default" : type == proxy ? "proxy" : fmt::format("{:#x}", type);
}

Matrix multiply(const Matrix& outer, const Matrix& inner) {
    Matrix product{};
    product[3] = outer[3];
    for (int column = 0; column < 4; ++column) {
        for (int row = 0; row < 3; ++row) {
            for (int i = 0; i < 3; ++i) product[column][row] += outer[i][row] * inner[column][i];
        }
    }
    return product;
}

/// By chunk id. A node has none if its ancestors don't lead to a root.
std::map<int, Matrix> world_matrices(const std::map<int, NodeOutline>& nodes) {
    std::multimap<int, int> children;
    std::map<int, Matrix> worlds;
    std::vector<int> pending;
    for (const auto& [id, node] : nodes) {
        if (nodes.contains(node.parent)) {
            children.emplace(node.parent, id);
        } else {
            worlds[id] = node.local;
            pending.push_back(id);
        }
    }
    while (!pending.empty()) {
        const int parent = pending.back();
        pending.pop_back();
        for (auto [child, end] = children.equal_range(parent); child != end; ++child) {
            worlds[child->second] = multiply(worlds[parent], nodes.at(child->second).local);
            pending.push_back(child->second);
        }
    }
    return worlds;
}

std::string describe_matrix(const char* title, const Matrix& m) {
    std::string text = fmt::format("    {}:\n", title);
    for (int row = 0; row < 3; ++row)
        text += fmt::format("      {:12.6f} {:12.6f} {:12.6f} {:12.6f}\n", m[0][row], m[1][row], m[2][row], m[3][row]);
    return text;
}

std::string describe_materials(const GeometryOutline& outline) {
    std::string text = fmt::format("\nMaterials: {}\n", outline.materials.size());
    for (const auto& [id, material] : outline.materials) {
        text += fmt::format("  Material '{}' (chunk {})\n    Physics: {}\n    Sub-materials: {}\n", material.name, id,
                            physics_name(material.physics), material.subs.size());
        for (std::size_t i = 0; i < material.subs.size(); ++i) {
            text += fmt::format("      {}: '{}', physics {}\n", i, material.subs[i].name,
                                physics_name(material.subs[i].physics));
        }
    }
    return text;
}

std::string describe_link(const auto& targets, int id) {
    return targets.contains(id) ? fmt::format("'{}' (chunk {})", targets.at(id).name, id) : "none";
}

std::string describe_nodes(const GeometryOutline& outline) {
    const std::map<int, Matrix> worlds = world_matrices(outline.nodes);
    std::string text = fmt::format("\nNodes: {}\n", outline.nodes.size());
    for (const auto& [id, node] : outline.nodes) {
        const bool has_mesh = outline.meshes.contains(node.object);
        text += fmt::format("  Node '{}' (chunk {})\n    Type: {}\n", node.name, id, has_mesh ? "mesh" : "helper");
        text += fmt::format("    Parent: {}{}\n", describe_link(outline.nodes, node.parent),
                            mark_unless(worlds.contains(id)));
        text += fmt::format("    Mesh: {}\n", has_mesh ? fmt::format("chunk {}", node.object) : "none");
        text += fmt::format("    Material: {}\n", describe_link(outline.materials, node.material));
        for (const std::string_view line : split(node.properties, '\n')) {
            if (!trim(line, " \r").empty()) text += fmt::format("    Property: {}\n", trim(line, " \r"));
        }
        text += describe_matrix("Local matrix", node.local);
        if (worlds.contains(id)) text += describe_matrix("World matrix", worlds.at(id));
    }
    return text;
}

std::string describe_range(const char* title, std::int64_t first, std::int64_t count, std::int64_t total) {
    return fmt::format("      {}: {} from {}{}\n", title, count, first,
                       mark_unless(first >= 0 && count >= 0 && first + count <= total));
}

std::string describe_subset(std::size_t index, const SubsetOutline& subset, const MeshOutline& mesh) {
    const auto [x, y, z] = subset.centre;
    return fmt::format("    Subset {}\n      Material: {}\n      Centre: {:.6f} {:.6f} {:.6f}\n      Radius: {:.6f}\n",
                       index, subset.material, x, y, z, subset.radius) +
           describe_range("Indices", subset.first_index, subset.indices, mesh.indices) +
           describe_range("Vertices", subset.first_vertex, subset.vertices, mesh.vertices);
}

std::string describe_meshes(const GeometryOutline& outline) {
    std::string text = fmt::format("\nMeshes: {}\n", outline.meshes.size());
    std::set<int> shown;
    for (const auto& [id, mesh] : outline.meshes) {
        text += fmt::format("  Mesh (chunk {}){}{}\n    Vertices: {}\n    Indices: {}\n    Triangles: {}\n", id,
                            mesh.is_compiled ? "" : ", not compiled", mesh.has_physics ? ", with physics" : "",
                            mesh.vertices, mesh.indices, mesh.indices / 3);
        std::span<const SubsetOutline> subsets;
        if (outline.subsets.contains(mesh.subsets)) subsets = outline.subsets.at(mesh.subsets);
        text += fmt::format("    Subsets: {}{}\n", mesh.subset_count,
                            mark_unless(std::ssize(subsets) == mesh.subset_count));
        // Each list once, so that the report stays in proportion to the file.
        if (!shown.insert(mesh.subsets).second) continue;
        for (std::size_t i = 0; i < subsets.size(); ++i) text += describe_subset(i, subsets[i], mesh);
    }
    return text;
}

} // namespace

std::string debug_dump(ByteView file) {
    const ChunkFile chunks = read_chunk_file(file);
    const GeometryOutline outline = read_outline(chunks);
    return fmt::format("Chunk file version {:#x}, {}\n", chunks.version, count_of(chunks.chunks.size(), "chunk")) +
           describe_materials(outline) + describe_nodes(outline) + describe_meshes(outline);
}

} // namespace smelt::cryengine
