#pragma once

#include "model/mesh/buffer.hpp"
#include "model/mesh/options.hpp"
#include "model/scene.hpp"

namespace smelt::model {

/// Cuts triangles into meshlets, and returns where their SmeltMeshlets lie in the buffer.
SmeltBufferRange add_meshlets(BufferWriter& buffer, std::span<const std::uint32_t> indices,
                              std::span<const Vec3> positions, const MeshOptions& options);

} // namespace smelt::model
