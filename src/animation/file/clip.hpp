#pragma once

// A compressed clip, and the files that hold one or many.

#include "animation/motion.hpp"

#include <smelt.h>

namespace smelt::animation {

struct KeyedTrack {
    std::uint16_t target = 0;
    SmeltKeyFormat format = SMELT_KEY_TRANSLATION;
    std::vector<std::uint32_t> frames;
    Bytes values;
};

/// What a codec makes.
struct Tracks {
    float translation_range = 1;
    float scale_range = 1;
    Bytes constants;
    std::vector<Bytes> streams;
    std::vector<KeyedTrack> keyed;
};

struct Event {
    std::string name;
    float time = 0;
};

struct Clip {
    std::uint32_t frames = 0;
    float rate = 0;
    /// SmeltClipFlag.
    std::uint32_t flags = 0;
    /// The skeleton's.
    std::vector<std::string> joints;
    std::vector<MorphedNode> morphs;
    Tracks tracks;
    /// By time.
    std::vector<Event> events;
    std::vector<std::string> tags;
    std::string skeleton;

    /// The largest, in metres.
    float error = 0;
    std::uint32_t error_joint = 0;
    std::uint32_t error_frame = 0;
};

Bytes write_clip(const Clip& clip);

/// Stores equal runs of bytes once. `separate_size` is only recorded.
Bytes write_clip_set(const std::map<std::string, Clip>& clips, std::uint64_t separate_size);

bool is_clip(ByteView file);
bool is_clip_set(ByteView file);

/// The runtime's views. These throw Error if it refuses the file.
SmeltClip open_clip(ByteView file);
SmeltClipSet open_clip_set(ByteView file);

Clip read_clip(const SmeltClip& view);

/// Of the library that shapes these files.
std::string library_versions();

} // namespace smelt::animation
