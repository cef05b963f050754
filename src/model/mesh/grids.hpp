#pragma once

// Where quantised positions and UVs may lie. Points that coincide must round alike, so the grids are shared: one for
// all positions, laid out in the world, and one for each UV set of a material.

#include "model/mesh/bounds.hpp"
#include "model/mesh/options.hpp"

namespace smelt::model {

struct Grid {
    /// Zero leaves the values as they are.
    glm::dvec3 step{0};
    glm::dvec3 origin{0};
    /// Whether every value is from 0 to 65535 steps past the origin. If not, they are rounded but stay floats.
    bool fits_16_bits = false;

    bool is_exact() const { return step.x == 0; }
    glm::dvec3 steps_to(const glm::dvec3& point) const { return glm::floor((point - origin) / step + 0.5); }
    glm::dvec3 snap(const glm::dvec3& point) const { return is_exact() ? point : origin + steps_to(point) * step; }
};

/// By mesh.
std::vector<Grid> position_grids(const Scene& scene, std::span<const Placement> placements,
                                 const std::vector<bool>& is_exact, const MeshOptions& options);

/// By material and set.
using UvGrids = std::map<std::pair<int, std::size_t>, Grid>;

UvGrids uv_grids(const Scene& scene, const MeshOptions& options);

} // namespace smelt::model
