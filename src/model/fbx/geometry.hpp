#pragma once

#include "model/fbx/polygons.hpp"

namespace smelt::model::fbx {

/// Where a subset came from.
struct Origin {
    /// Which of a model's materials it has.
    std::int32_t slot = 0;
    std::size_t first_polygon = 0;
    /// By vertex, its control point.
    std::vector<std::int32_t> points;
};

/// A mesh before anything that differs between its instances.
struct Geometry {
    Mesh mesh;
    /// By subset.
    std::vector<Origin> origins;
    std::size_t point_count = 0;
    std::vector<std::string> uv_set_names;
};

/// Triangles with their corners welded, in a subset for each material slot. Points and lines give none.
Geometry read_geometry(const Object& object, const ImportHost& host);

} // namespace smelt::model::fbx
