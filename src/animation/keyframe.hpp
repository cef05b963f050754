#pragma once

// The classic codec: each track keeps the keys that interpolation can't do without.

#include "animation/file/clip.hpp"

namespace smelt::animation {

enum class Reduction {
    /// Looks at whole frames, and drops every key that it can.
    Classic,
    /// Also keeps half-frames within twice the threshold, and keeps all keys where their frame numbers would cost more.
    Bounded,
};

/// By joint. A channel that stays within its threshold of the bind pose gets no track.
Tracks encode_keyframes(const Motion& motion, std::span<const Thresholds> thresholds, double weight_threshold,
                        Reduction reduction);

/// The smallest of the 48-, 64- and 128-bit forms that stays within so many radians. Zero keeps every key, at 64 bits.
KeyedTrack reduce_rotations(std::span<const model::Quat> rotations, double threshold,
                            Reduction reduction = Reduction::Classic);

/// For translations, scales or weights, one after another.
KeyedTrack reduce_numbers(SmeltKeyFormat format, std::span<const float> numbers, double threshold,
                          Reduction reduction = Reduction::Classic);

Bytes encode_rotation_key(SmeltKeyFormat format, const model::Quat& rotation);

} // namespace smelt::animation
