#pragma once

// What the writers and the reader of a clip must agree on. docs/formats.md tells it in words.

#include "load.hpp"

#include <smelt_formats.h>

namespace smelt::runtime {

constexpr std::uint32_t most_clip_joints = 1 << 16;
constexpr std::uint32_t most_clip_frames = 1 << 24;
/// Readers load whole words, so this many bytes follow whatever is packed as bits.
constexpr std::size_t slack_size = 8;

constexpr std::uint32_t stored_joints(const SmeltClipRecord& clip) {
    return clip.joints + ((clip.flags & SMELT_CLIP_ROOT_MOTION) != 0 ? 1 : 0);
}

// ---- Constants ----

/// Each joint has four vectors. Its rotation is Before * (what the streams give) * After.
enum ConstantVector { BaseTranslation, Before, After, BaseScale, VectorsPerJoint };

/// Four joints' vectors are stored together, as up to three planes: the highest bytes of their twelve fractions, then
/// the next. A byte for each four joints says how many planes each vector has.
constexpr unsigned most_planes = 3;
constexpr std::size_t plane_size = 12;

constexpr unsigned plane_count(std::uint8_t counts, int vector) {
    return counts >> 2 * vector & 3;
}

// ---- Streams ----

constexpr std::uint32_t most_streams = 8;
constexpr std::uint32_t longest_segment = 64;
constexpr int widest_field = 24;

enum Channel { TranslationChannel = 0, RotationChannel = 3, ScaleChannel = 6, ChannelsPerJoint = 9 };

/// Slots are in the order in which SIMD loads them: four joints at a time, channel by channel. Weights come last.
constexpr std::uint32_t slot_of(std::uint32_t joint, int channel) {
    return joint / 4 * 4 * ChannelsPerJoint + static_cast<std::uint32_t>(channel) * 4 + joint % 4;
}

constexpr std::uint32_t first_weight_slot(std::uint32_t joints) {
    return (joints + 3) / 4 * 4 * ChannelsPerJoint;
}

/// A step's level is the top of its float, less this: four to an octave, from 2 to the power of -26.
constexpr int level_bias = 4 * (127 - 26);
constexpr int coarsest_level = 127;

inline float step_of(std::uint32_t level) {
    const std::uint32_t bits = (level + level_bias) << 21;
    return load<float>(reinterpret_cast<const std::uint8_t*>(&bits));
}

struct ColumnHeader {
    static constexpr int level_shift = 20, width_shift = 27, slot_mask = (1 << level_shift) - 1;

    std::uint32_t bits;

    std::uint32_t slot() const { return bits & slot_mask; }
    std::uint32_t level() const { return bits >> level_shift & coarsest_level; }
    std::uint32_t key_width() const { return bits >> width_shift; }
};

constexpr int widest_code = 15;

/// By a segment's four-bit code for a column.
constexpr int residual_width(int code) {
    return code == widest_code ? widest_field : code;
}

/// Keys are spread evenly from the first frame to the last. Each frame between two is predicted by the cubic through
/// the nearest four. Each product is rounded to a whole number before they are added, so fusing can't change the sum.
struct KeyLayout {
    static constexpr int fraction_bits = 4, one = 1 << fraction_bits;

    /// Times `one`, for how the window's first, third and fourth keys differ from its second.
    struct Weights {
        float of_key[3];
    };

    struct Window {
        std::uint32_t keys[4];
        std::int32_t frames[4];
    };

    std::uint32_t last_frame;
    std::uint32_t segments;

    std::uint32_t frame_of(std::uint32_t key) const {
        return segments == 0 ? 0 : static_cast<std::uint32_t>(std::uint64_t{key} * last_frame / segments);
    }

    /// The one that holds this frame and the next.
    std::uint32_t segment_of(std::uint32_t frame) const {
        return segments == 0 ? 0 : static_cast<std::uint32_t>(((frame + std::uint64_t{1}) * segments - 1) / last_frame);
    }

    /// Where there are fewer than four keys, the last repeats.
    Window window_of(std::uint32_t segment) const {
        const std::uint32_t latest = segments < 3 ? 0 : segments - 3, wanted = segment == 0 ? 0 : segment - 1;
        const std::uint32_t first = wanted < latest ? wanted : latest;
        Window window;
        for (std::uint32_t i = 0; i < 4; ++i) {
            window.keys[i] = first + i < segments ? first + i : segments;
            window.frames[i] = static_cast<std::int32_t>(frame_of(window.keys[i]));
        }
        return window;
    }

    Weights weights_at(const Window& window, std::uint32_t frame) const {
        const auto lagrange = [&](std::uint32_t key) {
            std::int32_t above = one, below = 1;
            for (std::uint32_t other = 0; other < 4; ++other) {
                if (other == key || other > segments) continue;
                above *= static_cast<std::int32_t>(frame) - window.frames[other];
                below *= window.frames[key] - window.frames[other];
            }
            return key > segments ? 0 : static_cast<float>(above) / static_cast<float>(below);
        };
        return {{lagrange(0), lagrange(2), lagrange(3)}};
    }
};

/// Where the parts of a stream start, in bytes. The offsets of its segments come straight after its header.
struct StreamParts {
    explicit StreamParts(const SmeltStream& stream)
        : columns(sizeof stream + std::uint64_t{stream.segments} * 4),
          keys(columns + std::uint64_t{stream.columns} * sizeof(ColumnHeader)),
          segments(keys + (stream.segments + std::uint64_t{1}) * stream.key_row_size) {}

    std::uint64_t columns, keys, segments;
};

// ---- Keyed tracks ----

constexpr std::uint32_t key_sizes[]{12, 12, 4, 6, 8, 16};

/// A track with a key for every frame stores no frame numbers.
constexpr std::uint32_t frame_number_size(std::uint32_t frames, std::size_t keys) {
    return keys == frames ? 0 : frames <= 1 << 8 ? 1 : frames <= 1 << 16 ? 2 : 4;
}

/// A rotation's three smallest components lie within this of zero, and are stored as so many steps from its negative.
constexpr double smallest_three_reach = 0.707106781186;
constexpr double steps_in_15_bits = 23170, steps_in_20_bits = 741454, steps_in_21_bits = 1482909;

/// Writes x, y, z and w.
void decode_rotation_key(SmeltKeyFormat format, const std::uint8_t* key, float* rotation);

} // namespace smelt::runtime
