#include "dialects/cryengine/models/chunks/intermediate.hpp"

#include "animation/motion.hpp"
#include "base/portable_math.hpp"
#include "model/math.hpp"

#include <fmt/core.h>

#include <numbers>

namespace smelt::cryengine {
namespace {

using model::to_floats;
using model::to_rotation;
using model::to_vector;
using std::uint32_t;

constexpr std::uint16_t even_keys_version = 0x833, timed_keys_version = 0x827;
constexpr double ticks_per_frame = 160;

struct Key {
    double frame = 0;
    model::Transform pose;
};

model::Quat from_logarithm(const glm::dvec3& logarithm) {
    const double angle = glm::length(logarithm), half_turns = angle / std::numbers::pi;
    if (angle == 0) return {0, 0, 0, 1};
    return to_floats(glm::dquat(portable_cos_pi(half_turns), logarithm * (-portable_sin_pi(half_turns) / angle)));
}

template <std::size_t Count>
std::array<float, Count> read_finite(FieldReader& in) {
    const auto numbers = in.get<float, Count>();
    if (!std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); }))
        throw Error("a key holds a number that isn't finite");
    return numbers;
}

Key read_key(FieldReader& in, bool is_timed, std::size_t index) {
    Key key{is_timed ? in.get<std::int32_t>() / ticks_per_frame : static_cast<double>(index)};
    key.pose.translation = to_floats(to_vector(read_finite<3>(in)) / centimetres_per_metre);
    if (is_timed) {
        key.pose.rotation = from_logarithm(to_vector(read_finite<3>(in)));
    } else {
        key.pose.rotation = to_floats(glm::normalize(to_rotation(read_finite<4>(in))));
        key.pose.scale = read_finite<3>(in);
    }
    return key;
}

/// Older files may have keys at any times. The first and the last are held.
JointPoses at_every_frame(const std::vector<Key>& keys, double first, std::size_t frames) {
    JointPoses poses(frames);
    std::size_t at = 0;
    for (std::size_t i = 0; i < frames; ++i) {
        const double frame = first + static_cast<double>(i);
        while (at + 1 < keys.size() && keys[at + 1].frame <= frame) ++at;
        poses[i] = keys[at].pose;
        if (at + 1 == keys.size() || keys[at].frame >= frame) continue;
        const model::Transform &from = keys[at].pose, &to = keys[at + 1].pose;
        const double fraction = (frame - keys[at].frame) / (keys[at + 1].frame - keys[at].frame);
        poses[i].translation =
            to_floats(to_vector(from.translation) * (1 - fraction) + to_vector(to.translation) * fraction);
        poses[i].rotation =
            to_floats(model::interpolate(to_rotation(from.rotation), to_rotation(to.rotation), fraction));
    }
    return poses;
}

std::vector<std::string> read_names(const ChunkFile& file) {
    std::vector<std::string> names;
    const Chunk* chunk = file.find(ChunkType::BoneNames);
    if (!chunk || chunk->version != 0x745) return names;
    FieldReader in = chunk->reader();
    for (auto left = in.get<uint32_t>(); left > 0; --left) names.push_back(in.text());
    return names;
}

} // namespace

bool is_uncompressed_controller(const Chunk& chunk) {
    return chunk.type == ChunkType::Controller &&
           (chunk.version == even_keys_version || chunk.version == timed_keys_version);
}

RawClip read_intermediate(const ChunkFile& file) {
    std::map<uint32_t, std::vector<Key>> joints;
    double first = INFINITY, last = -INFINITY;
    for (const Chunk& chunk : file.chunks) {
        if (chunk.type != ChunkType::Controller) continue;
        if (!is_uncompressed_controller(chunk)) {
            throw Error(fmt::format("a controller of version {:#x} is no uncompressed joint", chunk.version),
                        "export the clip as an .i_caf");
        }
        FieldReader in = chunk.reader();
        const auto [count, id] = in.get<uint32_t, 2>();
        std::vector<Key> keys;
        while (keys.size() < count) keys.push_back(read_key(in, chunk.version == timed_keys_version, keys.size()));
        if (keys.empty()) continue;
        if (!std::ranges::is_sorted(keys, {}, &Key::frame)) throw Error("a controller's keys are out of order");
        first = std::min(first, keys.front().frame);
        last = std::max(last, keys.back().frame);
        joints.try_emplace(id, std::move(keys));
    }
    if (joints.empty()) throw Error("the clip has no keys");

    RawClip clip{.frames = static_cast<std::size_t>(std::round(last - first)) + 1, .names = read_names(file)};
    if (clip.frames * joints.size() > animation::most_samples)
        throw Error(fmt::format("{} frames of {} joints are too many", clip.frames, joints.size()));
    for (const auto& [id, keys] : joints) clip.joints[id] = at_every_frame(keys, first, clip.frames);
    return clip;
}

Bytes write_intermediate(const RawClip& clip, bool big_endian) {
    ChunkWriter file(big_endian);
    file.add_export_flags(0);
    file.add(ChunkType::Timing, 0x919,
             file.fields().put<std::int32_t>(clip.frames).put<float>(frames_per_second, clip.start));
    FieldWriter names = file.fields().put<uint32_t>(clip.names.size());
    for (const std::string& name : clip.names) {
        names.text(name);
        FieldWriter keys = file.fields().put<uint32_t>(clip.frames, name_hash(name));
        for (const model::Transform& pose : clip.joints.at(name_hash(name)))
            keys.put<float>(to_floats(to_vector(pose.translation) * centimetres_per_metre), pose.rotation, pose.scale);
        file.add(ChunkType::Controller, even_keys_version, keys);
    }
    file.add(ChunkType::BoneNames, 0x745, names.zeros(1));
    return file.finish();
}

} // namespace smelt::cryengine
