#pragma once

// The skeleton of a .chr or a .skin.

#include "dialects/cryengine/models/chunks/chunk_file.hpp"
#include "model/math.hpp"
#include "model/skeleton.hpp"

namespace smelt::cryengine {

struct Bone {
    std::string name;
    /// Comes before its children.
    int parent = model::none;
    /// In the bind pose, with no scale.
    glm::dmat4 world{1};
};

/// A bone's children must follow each other.
void write_bones(ChunkWriter& file, std::span<const Bone> bones);

/// Empty if the file has none.
std::vector<Bone> read_bones(const ChunkFile& file);

/// With transforms relative to the parents.
std::vector<model::Joint> to_joints(std::span<const Bone> bones);

} // namespace smelt::cryengine
