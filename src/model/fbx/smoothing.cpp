// Corners that meet across a smooth edge share a normal: the sum of their polygons' normals, weighted by area.

#include "model/fbx/polygons.hpp"
#include "model/math.hpp"

#include <algorithm>
#include <numeric>

namespace smelt::model::fbx {
namespace {

/// One polygon's side of an edge.
struct Side {
    /// Its corners, the one at the lower control point first.
    std::uint32_t low;
    std::uint32_t high;
    /// The edge is smooth between sides that share a bit.
    std::int32_t groups;
    /// Whether the file calls the whole edge smooth.
    bool is_smooth;
};

class CornerSets {
public:
    explicit CornerSets(std::size_t count) : leaders_(count) { std::iota(leaders_.begin(), leaders_.end(), 0); }

    std::int32_t leader(std::uint32_t corner) {
        auto at = static_cast<std::int32_t>(corner);
        while (leaders_[at] != at) at = leaders_[at] = leaders_[leaders_[at]];
        return at;
    }

    void join(std::uint32_t a, std::uint32_t b) { leaders_[leader(a)] = leader(b); }

private:
    std::vector<std::int32_t> leaders_;
};

/// By the corner that each starts from.
std::vector<Side> list_sides(const Object& geometry, const Record& layer, const Polygons& polygons) {
    const bool by_edge = layer["MappingInformationType"].value().text == "ByEdge";
    const PolygonNumbers smoothing(layer, "Smoothing");
    std::vector<Side> sides;
    sides.reserve(polygons.corners.size());
    for (std::size_t polygon = 0; polygon < polygons.size(); ++polygon) {
        const std::uint32_t start = polygons.starts[polygon], end = polygons.starts[polygon + 1];
        for (std::uint32_t corner = start; corner < end; ++corner) {
            Side side{corner, corner + 1 == end ? start : corner + 1, by_edge ? 0 : smoothing[polygon], false};
            if (polygons.corners[side.low] > polygons.corners[side.high]) std::swap(side.low, side.high);
            sides.push_back(side);
        }
    }
    if (!by_edge) return sides;
    const auto edges = geometry["Edges"].numbers<std::int32_t>();
    for (std::size_t edge = 0; edge < edges.size(); ++edge) {
        // Blender lists edges that belong to no polygon too.
        if (static_cast<std::size_t>(edges[edge]) < sides.size()) sides[edges[edge]].is_smooth = smoothing[edge] != 0;
    }
    return sides;
}

CornerSets join_corners(std::vector<Side> sides, const Polygons& polygons) {
    const auto edge_of = [&](const Side& side) {
        return std::pair(polygons.corners[side.low], polygons.corners[side.high]);
    };
    std::ranges::stable_sort(sides, {}, edge_of);
    CornerSets sets(polygons.corners.size());
    for (std::size_t i = 1; i < sides.size(); ++i) {
        const Side &a = sides[i - 1], &b = sides[i];
        if (edge_of(a) != edge_of(b) || !(a.is_smooth || b.is_smooth || (a.groups & b.groups) != 0)) continue;
        sets.join(a.low, b.low);
        sets.join(a.high, b.high);
    }
    return sets;
}

glm::dvec3 area_normal(const Polygons& polygons, std::size_t polygon) {
    const glm::dvec3 origin = to_vector(polygons.position(polygons.starts[polygon]));
    glm::dvec3 sum(0);
    for (std::uint32_t corner = polygons.starts[polygon] + 2; corner < polygons.starts[polygon + 1]; ++corner) {
        sum += glm::cross(to_vector(polygons.position(corner - 1)) - origin,
                          to_vector(polygons.position(corner)) - origin);
    }
    return sum;
}

} // namespace

Attribute normals_from_smoothing(const Object& geometry, const Polygons& polygons) {
    const Record& layer = geometry["LayerElementSmoothing"];
    if (!layer["Smoothing"]) return {};
    CornerSets sets = join_corners(list_sides(geometry, layer, polygons), polygons);
    const std::size_t count = polygons.corners.size();
    Attribute normals{.width = 3, .values = std::vector<float>(3 * count), .indices = std::vector<std::int32_t>(count)};
    for (std::size_t polygon = 0; polygon < polygons.size(); ++polygon) {
        const Vec3 normal = to_floats(area_normal(polygons, polygon));
        for (std::uint32_t corner = polygons.starts[polygon]; corner < polygons.starts[polygon + 1]; ++corner) {
            const std::size_t shared = normals.indices[corner] = sets.leader(corner);
            for (std::size_t axis = 0; axis < 3; ++axis) normals.values[3 * shared + axis] += normal[axis];
        }
    }
    return normals;
}

} // namespace smelt::model::fbx
