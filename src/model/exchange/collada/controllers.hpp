#pragma once

#include "model/exchange/collada/geometry.hpp"

namespace smelt::model::exchange::collada {

/// Gives the geometry the targets of a <morph>.
void apply_morph(Document& document, Element morph, Geometry& geometry);

/// A <skin> whose joints have yet to be found among an instance's nodes.
struct SkinJoints {
    /// Scoped ids, or ids.
    std::vector<std::string_view> names;
    std::vector<Mat4> inverse_binds;
    /// Whether weights use one more joint, after the named ones, which holds vertices where they were bound.
    bool has_anchor = false;
};

/// Gives the geometry its weights, and bakes the bind shape matrix into it.
SkinJoints apply_skin(Document& document, Element skin, Geometry& geometry);

} // namespace smelt::model::exchange::collada
