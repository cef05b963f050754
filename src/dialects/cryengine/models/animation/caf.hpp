#pragma once

// The .caf file, and the parts of it that databases share.

#include "dialects/cryengine/models/chunks/chunk_file.hpp"

namespace smelt::cryengine {

enum class KeyFormat : std::uint8_t { Quaternion = 1, Vector = 2, Packed48 = 5, Packed60 = 6, Packed64 = 8 };
enum class TimeFormat : std::uint8_t { Float = 0, Short = 1, Byte = 2 };

/// Empty for a channel that stays in the bind pose.
struct KeyTrack {
    KeyFormat format{};
    std::vector<std::uint32_t> frames;
    /// Little-endian.
    Bytes values;

    bool empty() const { return frames.empty(); }
};

struct Controller {
    std::uint32_t id = 0;
    KeyTrack rotation, position, scale;
};

/// A rotation, then a position.
using Location = std::array<float, 7>;

struct MotionParameters {
    bool additive = false;
    std::uint32_t compression = 0;
    std::int32_t first_frame = 0;
    std::int32_t last_frame = 0;
    /// Of the root, in metres, radians and seconds.
    float speed = 0, turn_speed = 0, turn = 0, distance = 0, slope = 0;
    Location start{0, 0, 0, 1}, end{0, 0, 0, 1};
    std::array<float, 8> foot_plants{-1, -1, -1, -1, -1, -1, -1, -1};

    std::uint32_t flags(bool big_endian) const { return (additive ? 1 : 0) | (big_endian ? 0x80000000 : 0); }
};

struct CompressedClip {
    MotionParameters motion;
    std::vector<Controller> controllers;
};

/// The smallest that holds the last of these frames.
TimeFormat time_format_for(std::span<const std::uint32_t> frames);

void write_times(FieldWriter& out, std::span<const std::uint32_t> frames);
void write_values(FieldWriter& out, const KeyTrack& track);
void write_motion(FieldWriter& out, const MotionParameters& motion, bool big_endian);
MotionParameters read_motion(FieldReader& in);

bool is_compressed_controller(const Chunk& chunk);

/// Reads controllers of the versions 0x829, 0x831 and 0x832.
CompressedClip read_caf(const ChunkFile& file);
Bytes write_caf(const CompressedClip& clip, bool big_endian);

} // namespace smelt::cryengine
