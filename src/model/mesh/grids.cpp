#include "model/mesh/grids.hpp"

namespace smelt::model {
namespace {

constexpr double most_steps = UINT16_MAX;
/// A float holds no more than this, so asking for more is asking for floats.
constexpr int mantissa_bits = 24;

/// What compression chooses. Powers of two keep round numbers, such as a tile's edge or an atlas's cell, exact.
constexpr int compressed_position_bits = 14;
constexpr double coarsest_position_step = 0x1p-12;
constexpr double compressed_uv_step = 0x1p-12;

double largest(const glm::dvec3& v) {
    return std::max({v.x, v.y, v.z});
}

/// With one to spare at 16 bits, since neither end need lie on the grid.
double steps_in(int bits) {
    return bits == 16 ? most_steps - 1 : (1 << bits) - 1;
}

/// A grid through `anchor`, for the values in a box.
Grid fit_grid(const Box& box, const glm::dvec3& step, const glm::dvec3& anchor) {
    Grid grid{step, anchor};
    grid.origin = grid.snap(box.min);
    grid.fits_16_bits = largest(grid.steps_to(box.max)) <= most_steps;
    return grid;
}

/// In metres; zero for none.
double position_step(double size, const MeshOptions& options) {
    if (size == 0 || options.position_bits > mantissa_bits) return 0;
    if (options.position_bits != automatic_bits) return size / steps_in(options.position_bits);
    if (!options.compress) return 0;
    return std::min(std::ldexp(1.0, std::ilogb(size / steps_in(compressed_position_bits))), coarsest_position_step);
}

/// The world's origin in a mesh's own space. Instances and skins have no one place, and take their own origin.
glm::dvec3 anchor_of(const Mesh& mesh, const Placement& placement) {
    const bool is_skinned = mesh.subsets.front().influences > 0;
    if (placement.instances > 1 || is_skinned || glm::determinant(placement.matrix) == 0) return glm::dvec3(0);
    return glm::inverse(placement.matrix)[3];
}

Grid uv_grid(const Box& box, const MeshOptions& options) {
    if (options.uv_bits > mantissa_bits) return {};
    if (options.uv_bits != automatic_bits) {
        const glm::dvec3 size = glm::mix(box.size(), glm::dvec3(1), glm::equal(box.size(), glm::dvec3(0)));
        return fit_grid(box, size / steps_in(options.uv_bits), box.min);
    }
    if (options.compress) return fit_grid(box, glm::dvec3(compressed_uv_step), glm::dvec3(0));
    const bool tiles = largest(-box.min) > 0 || largest(box.max) > 1;
    return tiles ? Grid() : Grid{glm::dvec3(1 / most_steps), glm::dvec3(0), true};
}

} // namespace

std::vector<Grid> position_grids(const Scene& scene, std::span<const Placement> placements,
                                 const std::vector<bool>& is_exact, const MeshOptions& options) {
    double size = 0;
    for (std::size_t i = 0; i < placements.size(); ++i) {
        if (!is_exact[i]) size = std::max(size, largest(placements[i].box.size() * placements[i].stretch));
    }
    const double step = position_step(size, options);
    std::vector<Grid> grids(placements.size());
    for (std::size_t i = 0; i < grids.size() && step > 0; ++i) {
        const Placement& placement = placements[i];
        if (is_exact[i] || placement.box.is_empty()) continue;
        grids[i] = fit_grid(placement.box, step / placement.stretch, anchor_of(scene.meshes[i], placement));
    }
    return grids;
}

UvGrids uv_grids(const Scene& scene, const MeshOptions& options) {
    std::map<UvGrids::key_type, Box> boxes;
    for (const Mesh& mesh : scene.meshes) {
        for (const Subset& subset : mesh.subsets) {
            for (std::size_t set = 0; set < subset.uv_sets.size(); ++set) {
                if (!subset.uv_sets[set].empty()) boxes[{subset.material, set}].add(subset.uv_sets[set]);
            }
        }
    }
    UvGrids grids;
    for (const auto& [key, box] : boxes) grids[key] = uv_grid(box, options);
    return grids;
}

} // namespace smelt::model
