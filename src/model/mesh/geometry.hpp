#pragma once

#include "model/mesh/buffer.hpp"
#include "model/mesh/grids.hpp"
#include "model/mesh/simplify.hpp"

namespace smelt::model {

/// Adds arrays to a file, and equal ones only once.
class SharedArrays {
public:
    explicit SharedArrays(flat::Writer& file) : file_(&file) {}

    template <typename T>
    SmeltRange add(const std::vector<T>& items) {
        if (items.empty()) return {};
        const auto* bytes = reinterpret_cast<const char*>(items.data());
        const auto [known, is_new] = offsets_.try_emplace(std::string(bytes, items.size() * sizeof(T)));
        if (is_new) known->second = file_->add(items).offset;
        return {known->second, static_cast<std::uint32_t>(items.size())};
    }

private:
    flat::Writer* file_;
    std::map<std::string, std::uint32_t> offsets_;
};

/// Fills a file's four buffers, mesh by mesh.
class GeometryWriter {
public:
    struct Written {
        SmeltNodeMesh mesh;
        /// For each level: its SmeltDraws.
        std::vector<SmeltRange> draws;
    };

    GeometryWriter(flat::Writer& file, UvGrids uv_grids, const MeshOptions& options);

    /// Takes the mesh, so that its memory is freed as the buffers grow.
    Written add(Mesh mesh, const std::vector<Level>& coarser, const Grid& grid);

    void finish(SmeltMesh& root) &&;

private:
    SmeltSubset add_vertices(Subset subset, const Grid& grid);
    SmeltDraw add_draw(const Indices& indices, std::span<const Vec3> positions);

    flat::Writer& file_;
    SharedArrays shared_;
    UvGrids uv_grids_;
    const MeshOptions& options_;
    BufferWriter vertices_, indices_, morphs_, meshlets_;
};

} // namespace smelt::model
