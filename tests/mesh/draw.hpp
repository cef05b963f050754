#pragma once

#include "model/scene.hpp"

namespace smelt::test {

/// Looks along -Z at a square around the mesh's bounds.
struct View {
    int size = 64;
    /// Picks the level of detail.
    float distance = 0;
    model::Vec3 towards_light{0, 0, 1};
    /// A normal map's RGBA, the top row first. It is square; none leaves the surface smooth.
    Bytes bumps;
};

/// Draws an uncompressed SmeltMesh through Mesa as a game would, straight from its bytes, without skins or morphs.
/// Gives RGBA, the top row first: red is the lighting, green and blue are the UVs, and alpha is what was covered.
Bytes draw(ByteView file, const View& view);

} // namespace smelt::test
