// The keyframe codec's tracks.

#include "clip_coding.hpp"
#include "clip_sample.hpp"

#include <algorithm>
#include <cmath>

namespace smelt::runtime {
namespace {

struct Span {
    std::uint32_t from, to;
    float fraction;
};

Span find_span(const SmeltClip& clip, const SmeltKeyedTrack& track, Moment moment) {
    const std::uint32_t size = frame_number_size(clip.record->frames, track.frames.count);
    if (track.frames.count == 1) return {0, 0, 0};
    if (size == 0) return {moment.frame, moment.frame + 1, moment.fraction};
    const std::uint32_t mask = ~0U >> (32 - 8 * size);
    const auto frame_of = [&](std::uint32_t key) {
        return load<std::uint32_t>(clip.file + track.frames.offset + std::size_t{key} * size) & mask;
    };
    std::uint32_t key = 0;
    for (std::uint32_t left = track.frames.count - 1; left > 1; left -= left / 2)
        key += frame_of(key + left / 2) <= moment.frame ? left / 2 : 0;
    const std::uint32_t start = frame_of(key), length = std::max(frame_of(key + 1) - start, 1U);
    return {key, key + 1, (static_cast<float>(moment.frame - start) + moment.fraction) / static_cast<float>(length)};
}

void blend_numbers(const std::uint8_t* from, const std::uint8_t* to, float fraction, int count, float* numbers) {
    for (int i = 0; i < count; ++i) {
        const auto start = load<float>(from + 4 * i);
        numbers[i] = start + (load<float>(to + 4 * i) - start) * fraction;
    }
}

void blend_rotations(SmeltKeyFormat format, const std::uint8_t* from, const std::uint8_t* to, float fraction,
                     float* rotation) {
    float a[4], b[4];
    decode_rotation_key(format, from, a);
    decode_rotation_key(format, to, b);
    const float b_weight = std::copysign(fraction, a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]);
    for (int i = 0; i < 4; ++i) a[i] = a[i] * (1 - fraction) + b[i] * b_weight;
    const float factor = 1 / std::sqrt(a[0] * a[0] + a[1] * a[1] + a[2] * a[2] + a[3] * a[3]);
    for (int i = 0; i < 4; ++i) rotation[i] = a[i] * factor;
}

/// Null if the caller doesn't want that track.
float* destination_of(const SmeltClip& clip, const SmeltKeyedTrack& track, const Sample& sample) {
    if (track.format == SMELT_KEY_WEIGHT) return sample.weights ? sample.weights + track.target : nullptr;
    SmeltTransform* joint = track.target == clip.joint_count ? sample.root_motion
                            : sample.pose                    ? sample.pose + track.target
                                                             : nullptr;
    if (!joint) return nullptr;
    if (track.format == SMELT_KEY_TRANSLATION) return joint->translation;
    return track.format == SMELT_KEY_SCALE ? joint->scale : joint->rotation;
}

} // namespace

void decode_rotation_key(SmeltKeyFormat format, const std::uint8_t* key, float* rotation) {
    if (format == SMELT_KEY_ROTATION128) {
        std::memcpy(rotation, key, key_sizes[format]);
        return;
    }
    const auto component = [](std::uint64_t bits, int width, double steps) {
        return static_cast<float>(static_cast<double>(bits & ((1U << width) - 1)) * (1 / steps) - smallest_three_reach);
    };
    float small[3];
    unsigned largest = 0;
    if (format == SMELT_KEY_ROTATION48) {
        const std::uint64_t bits = load<std::uint32_t>(key) | std::uint64_t{load<std::uint16_t>(key + 4)} << 32;
        for (int i = 0; i < 3; ++i) small[i] = component(bits >> 15 * i, 15, steps_in_15_bits);
        largest = static_cast<unsigned>(bits >> 46);
    } else {
        const auto bits = load<std::uint64_t>(key);
        for (int i = 0; i < 2; ++i) small[i] = component(bits >> 21 * i, 21, steps_in_21_bits);
        small[2] = component(bits >> 42, 20, steps_in_20_bits);
        largest = static_cast<unsigned>(bits >> 62);
    }
    for (unsigned i = 0; i < 3; ++i) rotation[i < largest ? i : i + 1] = small[i];
    rotation[largest] = std::sqrt(std::max(1 - small[0] * small[0] - small[1] * small[1] - small[2] * small[2], 0.0F));
}

void sample_keyed_tracks(const SmeltClip& clip, Moment moment, const Sample& sample) {
    const auto* tracks = SMELT_ITEMS(SmeltKeyedTrack, clip.file, clip.record->data);
    for (std::uint32_t i = 0; i < clip.record->data.count; ++i) {
        const SmeltKeyedTrack& track = tracks[i];
        float* destination = destination_of(clip, track, sample);
        if (!destination) continue;
        const Span span = find_span(clip, track, moment);
        const std::size_t size = key_sizes[track.format];
        const std::uint8_t* values = clip.file + track.values;
        const std::uint8_t *from = values + span.from * size, *to = values + span.to * size;
        if (track.format >= SMELT_KEY_ROTATION48) {
            blend_rotations(static_cast<SmeltKeyFormat>(track.format), from, to, span.fraction, destination);
        } else {
            blend_numbers(from, to, span.fraction, static_cast<int>(size / 4), destination);
        }
    }
}

} // namespace smelt::runtime
