#include "model/mesh/geometry.hpp"

#include "model/mesh/meshlets.hpp"
#include "model/mesh/pack.hpp"

namespace smelt::model {
namespace {

/// The index 65535 is never used, since some APIs always take it to restart a strip.
std::uint16_t index_size_for(std::size_t vertex_count) {
    return vertex_count <= UINT16_MAX ? 2 : 4;
}

std::vector<Vec3> snapped(std::vector<Vec3> positions, const Grid& grid) {
    for (Vec3& position : positions) position = to_floats(grid.snap(to_vector(position)));
    return positions;
}

} // namespace

GeometryWriter::GeometryWriter(flat::Writer& file, UvGrids uv_grids, const MeshOptions& options)
    : file_(file), shared_(file), uv_grids_(std::move(uv_grids)), options_(options), vertices_(options.compress),
      indices_(options.compress), morphs_(options.compress), meshlets_(options.compress) {}

SmeltDraw GeometryWriter::add_draw(const Indices& indices, std::span<const Vec3> positions) {
    return {indices_.add_triangles(indices, index_size_for(positions.size())),
            options_.meshlets ? add_meshlets(meshlets_, indices, positions, options_) : SmeltBufferRange{}};
}

SmeltSubset GeometryWriter::add_vertices(Subset subset, const Grid& grid) {
    Box box;
    box.add(subset.positions);
    std::vector<SmeltBufferRange> morphs;
    morphs.reserve(subset.morphs.size());
    for (const Morph& morph : subset.morphs) morphs.push_back(morphs_.add(pack_morph(morph, grid, options_)));

    subset.indices = Indices();
    PackedVertices packed = pack_vertices(subset, grid, uv_grids_, options_);
    subset = {.material = subset.material};
    const SmeltBufferRange vertices = vertices_.add(std::move(packed.bytes), packed.vertex_size);
    for (const SmeltAttribute& attribute : packed.octahedral) {
        vertices_.add_filter(attribute.format == SMELT_SNORM8X4 ? SMELT_CODEC_OCTAHEDRAL8 : SMELT_CODEC_OCTAHEDRAL16,
                             {vertices.offset + attribute.offset, vertices.count}, packed.vertex_size);
    }
    return {.material = subset.material,
            .bounds = to_bounds(box),
            .vertices = vertices,
            .vertex_size = static_cast<std::uint16_t>(packed.vertex_size),
            .index_size = index_size_for(vertices.count),
            .attributes = shared_.add(packed.attributes),
            .morphs = shared_.add(morphs)};
}

GeometryWriter::Written GeometryWriter::add(Mesh mesh, const std::vector<Level>& coarser, const Grid& grid) {
    std::vector<SmeltSubset> subsets;
    std::vector<std::vector<SmeltDraw>> draws(1 + coarser.size());
    for (std::size_t i = 0; i < mesh.subsets.size(); ++i) {
        Subset& subset = mesh.subsets[i];
        // Meshlets are culled by where their vertices are drawn.
        const auto drawn =
            options_.meshlets && !grid.is_exact() ? snapped(subset.positions, grid) : std::vector<Vec3>();
        const std::span<const Vec3> positions = drawn.empty() ? subset.positions : drawn;
        draws[0].push_back(add_draw(subset.indices, positions));
        for (std::size_t level = 0; level < coarser.size(); ++level) {
            const auto& indices = coarser[level].indices;
            draws[level + 1].push_back(indices.empty() ? draws[level].back() : add_draw(indices[i], positions));
        }
        subsets.push_back(add_vertices(std::move(subset), grid));
    }
    std::vector<SmeltMorphTarget> targets;
    targets.reserve(mesh.targets.size());
    for (const MorphTarget& target : mesh.targets)
        targets.push_back({file_.add_text(target.name), target.default_weight});

    Written written{{file_.add_text(mesh.name), file_.add(subsets), file_.add(targets)}};
    for (const auto& level : draws) written.draws.push_back(shared_.add(level));
    return written;
}

void GeometryWriter::finish(SmeltMesh& root) && {
    root.morphs = std::move(morphs_).finish(file_);
    root.meshlets = std::move(meshlets_).finish(file_);
    root.indices = std::move(indices_).finish(file_);
    root.vertices = std::move(vertices_).finish(file_);
}

} // namespace smelt::model
