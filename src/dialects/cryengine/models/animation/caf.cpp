#include "dialects/cryengine/models/animation/caf.hpp"

#include "dialects/cryengine/models/chunks/intermediate.hpp"

#include <fmt/core.h>

namespace smelt::cryengine {
namespace {

using std::uint16_t;
using std::uint32_t;
using std::uint8_t;

constexpr uint16_t controller_version = 0x832, version_without_scale = 0x829, version_with_flags = 0x831;
constexpr uint16_t motion_version = 0x925;

/// Whose frames a channel uses.
enum TimeSource : uint8_t { RotationTimes, PositionTimes, ScaleTimes };

struct KeyLayout {
    std::size_t size;
    std::size_t word_size;
};

KeyLayout layout_of(KeyFormat format) {
    switch (format) {
    case KeyFormat::Quaternion: return {16, 4};
    case KeyFormat::Vector: return {12, 4};
    case KeyFormat::Packed48: return {6, 2};
    case KeyFormat::Packed60:
    case KeyFormat::Packed64: return {8, 4};
    }
    throw Error(fmt::format("the key format {} is not supported", static_cast<int>(format)));
}

uint32_t read_frame(FieldReader& in, uint8_t format) {
    switch (TimeFormat{format}) {
    case TimeFormat::Byte: return in.get<uint8_t>();
    case TimeFormat::Short: return in.get<uint16_t>();
    case TimeFormat::Float:
        if (const auto frame = in.get<float>(); frame >= 0 && frame < 0x1p31F) return static_cast<uint32_t>(frame);
        throw Error("a key's time is out of range");
    }
    throw Error(fmt::format("the time format {} is not supported", format));
}

/// What a controller's header says of one channel.
struct ChannelHeader {
    std::size_t count = 0;
    uint8_t format = 0;
    uint8_t time_source = RotationTimes;
    uint8_t time_format = 0;
};

KeyTrack read_track(FieldReader& in, const ChannelHeader& header, bool is_aligned, const KeyTrack* shared) {
    KeyTrack track;
    if (header.count == 0) return track;
    track.format = KeyFormat{header.format};
    const auto [size, word_size] = layout_of(track.format);
    if (is_aligned) in.align();
    track.values = in.words(header.count * size, word_size);
    if (shared) {
        if (shared->frames.size() != header.count) throw Error("channels that share their times differ in length");
        track.frames = shared->frames;
        return track;
    }
    if (is_aligned) in.align();
    track.frames.resize(header.count);
    for (uint32_t& frame : track.frames) frame = read_frame(in, header.time_format);
    return track;
}

Controller read_controller(const Chunk& chunk) {
    FieldReader in = chunk.reader();
    Controller controller{in.get<uint32_t>()};
    if (chunk.version == version_with_flags) in.take(4);
    const bool has_scale = chunk.version == controller_version;
    ChannelHeader rotation{in.get<uint16_t>()}, position{in.get<uint16_t>()}, scale;
    if (has_scale) scale.count = in.get<uint16_t>();
    rotation.format = in.get<uint8_t>();
    rotation.time_format = in.get<uint8_t>();
    position = {position.count, in.get<uint8_t>(), in.get<uint8_t>(), in.get<uint8_t>()};
    if (has_scale) scale = {scale.count, in.get<uint8_t>(), in.get<uint8_t>(), in.get<uint8_t>()};
    const bool is_aligned = has_scale || in.get<uint8_t>() != 0;
    in.take(2);

    controller.rotation = read_track(in, rotation, is_aligned, nullptr);
    controller.position =
        read_track(in, position, is_aligned, position.time_source == RotationTimes ? &controller.rotation : nullptr);
    const KeyTrack* earlier = scale.time_source == RotationTimes ? &controller.rotation : &controller.position;
    controller.scale = read_track(in, scale, is_aligned, scale.time_source == ScaleTimes ? nullptr : earlier);
    return controller;
}

void write_controller(FieldWriter& out, const Controller& controller) {
    const auto& [id, rotation, position, scale] = controller;
    const TimeSource position_source =
        position.empty() || position.frames == rotation.frames ? RotationTimes : PositionTimes;
    const TimeSource scale_source = scale.empty() || scale.frames == rotation.frames ? RotationTimes
                                    : scale.frames == position.frames                ? PositionTimes
                                                                                     : ScaleTimes;
    out.put<uint32_t>(id).put<uint16_t>(rotation.frames.size(), position.frames.size(), scale.frames.size());
    out.put<uint8_t>(rotation.format, time_format_for(rotation.frames));
    out.put<uint8_t>(position.format, position_source, time_format_for(position.frames));
    out.put<uint8_t>(scale.format, scale_source, time_format_for(scale.frames)).zeros(2);

    const auto write_track = [&](const KeyTrack& track, bool has_own_times) {
        if (track.empty()) return;
        if (track.frames.size() > UINT16_MAX)
            throw Error(fmt::format("a channel keeps more than {} keys", UINT16_MAX), "split the clip");
        write_values(out.align(), track);
        if (has_own_times) write_times(out.align(), track.frames);
    };
    write_track(rotation, true);
    write_track(position, position_source == PositionTimes);
    write_track(scale, scale_source == ScaleTimes);
}

} // namespace

TimeFormat time_format_for(std::span<const uint32_t> frames) {
    if (frames.empty() || frames.back() > UINT16_MAX) return TimeFormat::Float;
    return frames.back() > UINT8_MAX ? TimeFormat::Short : TimeFormat::Byte;
}

void write_times(FieldWriter& out, std::span<const uint32_t> frames) {
    switch (time_format_for(frames)) {
    case TimeFormat::Float: out.put<float>(frames); break;
    case TimeFormat::Short: out.put<uint16_t>(frames); break;
    case TimeFormat::Byte: out.put<uint8_t>(frames); break;
    }
}

void write_values(FieldWriter& out, const KeyTrack& track) {
    out.words(track.values, layout_of(track.format).word_size);
}

void write_motion(FieldWriter& out, const MotionParameters& motion, bool big_endian) {
    constexpr int ticks_per_frame = 1;
    out.put<uint32_t>(motion.flags(big_endian), motion.compression, ticks_per_frame);
    out.put<float>(1 / frames_per_second).put<std::int32_t>(motion.first_frame, motion.last_frame);
    out.put<float>(motion.speed, motion.turn_speed, motion.turn, motion.distance, motion.slope);
    out.put<float>(motion.start, motion.end, motion.foot_plants);
}

MotionParameters read_motion(FieldReader& in) {
    MotionParameters motion{(in.get<uint32_t>() & 1) != 0, in.get<uint32_t>()};
    in.take(8);
    motion.first_frame = in.get<std::int32_t>();
    motion.last_frame = in.get<std::int32_t>();
    for (float* number : {&motion.speed, &motion.turn_speed, &motion.turn, &motion.distance, &motion.slope})
        *number = in.get<float>();
    motion.start = in.get<float, 7>();
    motion.end = in.get<float, 7>();
    motion.foot_plants = in.get<float, 8>();
    return motion;
}

bool is_compressed_controller(const Chunk& chunk) {
    return chunk.type == ChunkType::Controller &&
           (chunk.version == controller_version || chunk.version == version_without_scale ||
            chunk.version == version_with_flags);
}

CompressedClip read_caf(const ChunkFile& file) {
    CompressedClip clip;
    if (const Chunk* motion = file.find(ChunkType::MotionParameters); motion && motion->version == motion_version) {
        FieldReader in = motion->reader();
        clip.motion = read_motion(in);
    }
    for (const Chunk& chunk : file.chunks) {
        if (chunk.type != ChunkType::Controller) continue;
        if (!is_compressed_controller(chunk)) throw unknown_version(chunk);
        clip.controllers.push_back(read_controller(chunk));
    }
    return clip;
}

Bytes write_caf(const CompressedClip& clip, bool big_endian) {
    ChunkWriter file(big_endian);
    FieldWriter motion = file.fields();
    write_motion(motion, clip.motion, big_endian);
    file.add(ChunkType::MotionParameters, motion_version, motion);
    for (const Controller& controller : clip.controllers) {
        FieldWriter out = file.fields();
        write_controller(out, controller);
        file.add(ChunkType::Controller, controller_version, out);
    }
    return file.finish();
}

} // namespace smelt::cryengine
