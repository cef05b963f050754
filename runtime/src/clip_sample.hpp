#pragma once

#include <smelt.h>

#include <cstdint>

namespace smelt::runtime {

/// A moment between `frame` and the next.
struct Moment {
    std::uint32_t frame;
    float fraction;
};

/// Where a sample goes. Any of them may be null.
struct Sample {
    SmeltTransform* pose;
    float* weights;
    SmeltTransform* root_motion;
};

/// Overwrites the channels that have keyed tracks.
void sample_keyed_tracks(const SmeltClip& clip, Moment moment, const Sample& sample);

} // namespace smelt::runtime
