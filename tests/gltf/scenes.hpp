#pragma once

#include "model/scene.hpp"

namespace smelt::model::test {

/// A bumpy square of `side` by `side` vertices with normals, tangents and one UV set.
Subset grid(int side);

/// With the four parameters that every material has.
Material plain_material(const std::string& name);

/// A PNG of one pixel.
Bytes tiny_png();

/// Something of everything, all of which glTF can hold exactly.
Scene full_scene();

/// The first part in which two scenes differ, or "".
std::string difference(const Scene& a, const Scene& b);

/// The corners of every triangle in the world, at a time of a clip or, for `none`, at rest.
std::vector<Vec3> corners_at(const Scene& scene, int clip, double time);

} // namespace smelt::model::test
