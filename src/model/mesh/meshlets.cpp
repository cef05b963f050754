#include "model/mesh/meshlets.hpp"

#include <meshoptimizer.h>

namespace smelt::model {
namespace {

/// How much narrow cones count against compact meshlets, from 0 to 1.
constexpr float cone_weight = 0.25F;

} // namespace

SmeltBufferRange add_meshlets(BufferWriter& buffer, std::span<const std::uint32_t> indices,
                              std::span<const Vec3> positions, const MeshOptions& options) {
    if (indices.empty()) return {};
    const std::size_t most_vertices_each = options.meshlet_vertices, most_triangles_each = options.meshlet_triangles;
    std::vector<meshopt_Meshlet> cuts(
        meshopt_buildMeshletsBound(indices.size(), most_vertices_each, most_triangles_each));
    // No corner is stored twice, and each meshlet's triangles are padded to 4 bytes.
    std::vector<std::uint32_t> vertices(indices.size());
    Bytes triangles(indices.size() + 4 * cuts.size());
    cuts.resize(meshopt_buildMeshlets(cuts.data(), vertices.data(), triangles.data(), indices.data(), indices.size(),
                                      positions.front().data(), positions.size(), sizeof(Vec3), most_vertices_each,
                                      most_triangles_each, cone_weight));
    vertices.resize(cuts.back().vertex_offset + cuts.back().vertex_count);
    triangles.resize(cuts.back().triangle_offset + (3 * cuts.back().triangle_count + 3) / 4 * 4);

    const std::uint32_t vertices_at = buffer.add(vertices).offset, triangles_at = buffer.add(triangles, 4).offset;
    std::vector<SmeltMeshlet> meshlets;
    meshlets.reserve(cuts.size());
    for (const meshopt_Meshlet& cut : cuts) {
        const meshopt_Bounds bounds =
            meshopt_computeMeshletBounds(&vertices[cut.vertex_offset], &triangles[cut.triangle_offset],
                                         cut.triangle_count, positions.front().data(), positions.size(), sizeof(Vec3));
        meshlets.push_back({.vertices = {vertices_at + 4 * cut.vertex_offset, cut.vertex_count},
                            .triangles = {triangles_at + cut.triangle_offset, cut.triangle_count},
                            .center = {bounds.center[0], bounds.center[1], bounds.center[2]},
                            .radius = bounds.radius,
                            .cone_axis = {bounds.cone_axis[0], bounds.cone_axis[1], bounds.cone_axis[2]},
                            .cone_cutoff = bounds.cone_cutoff});
    }
    return buffer.add(meshlets);
}

} // namespace smelt::model
