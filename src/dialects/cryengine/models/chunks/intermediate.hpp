#pragma once

// The .i_caf file: every joint at every frame.

#include "dialects/cryengine/models/chunks/chunk_file.hpp"
#include "model/scene.hpp"

namespace smelt::cryengine {

constexpr double frames_per_second = 30;

/// By frame: relative to the parent, in metres.
using JointPoses = std::vector<model::Transform>;

struct RawClip {
    std::size_t frames = 0;
    /// On the source's timeline, in seconds.
    double start = 0;
    std::vector<std::string> names;
    /// By the hash of the joint's name.
    std::map<std::uint32_t, JointPoses> joints;
};

bool is_uncompressed_controller(const Chunk& chunk);

/// Throws Error unless it holds uncompressed controllers, and no others.
RawClip read_intermediate(const ChunkFile& file);

/// Writes the joints that `names` lists, in that order.
Bytes write_intermediate(const RawClip& clip, bool big_endian);

} // namespace smelt::cryengine
