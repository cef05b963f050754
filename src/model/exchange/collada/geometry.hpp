#pragma once

#include "model/exchange/collada/document.hpp"
#include "model/exchange/polygons.hpp"

namespace smelt::model::exchange::collada {

/// What materials and controllers need to know of a subset.
struct Origin {
    /// Stands for a material, which each instance chooses.
    std::string symbol;
    /// The file's number for each UV set.
    std::vector<std::size_t> uv_sets;
    /// For each vertex, its index in <vertices>.
    Indices points;
    Welded corners;
};

struct Geometry {
    Mesh mesh;
    /// By subset.
    std::vector<Origin> origins;
    /// The positions in <vertices>.
    Source points;
};

/// It has no subsets if it has no surfaces.
Geometry read_geometry(Document& document, Element geometry);

} // namespace smelt::model::exchange::collada
