#include "animation/file/clip.hpp"
#include "animation/file/constants.hpp"
#include "animation/file/stream.hpp"
#include "compilers/animation.hpp"
#include "compilers/shortest.hpp"
#include "runtime/src/clip_coding.hpp"

#include <nlohmann/json.hpp>

namespace smelt::compilers {
namespace {

using Json = nlohmann::ordered_json;
using animation::Clip;

constexpr std::array paths{"translation", "rotation", "scale"};

double rounded(double number, double unit) {
    return std::round(number * unit) / unit;
}

std::string joint_name(const Clip& clip, std::size_t joint) {
    return joint < clip.joints.size() ? clip.joints[joint] : "(root motion)";
}

struct Share {
    std::uint64_t bits = 0;
    bool is_animated = false;
    Json keys;
};

/// Three for each joint, in the order of `paths`, and then one for each weight.
std::vector<Share> find_shares(const SmeltClip& view, const Clip& clip) {
    const std::uint32_t joints = runtime::stored_joints(*view.record),
                        first_weight = runtime::first_weight_slot(joints);
    std::vector<Share> shares(std::size_t{joints} * 3 + view.weight_count);
    for (std::size_t i = 0; i < std::size_t{joints} * 3; ++i)
        shares[i].bits = animation::constant_bits(clip.tracks.constants, i / 3)[i % 3];
    const auto add = [&](std::size_t position, std::uint64_t bits) -> Share& {
        shares.at(position).bits += bits;
        shares[position].is_animated = true;
        return shares[position];
    };
    for (const Bytes& stream : clip.tracks.streams) {
        for (const animation::Column& column : animation::unpack_stream(stream, clip.frames)) {
            constexpr std::uint32_t group_slots = 4 * runtime::ChannelsPerJoint;
            const std::uint32_t slot = column.slot, joint = slot / group_slots * 4 + slot % 4;
            add(slot < first_weight ? joint * 3 + slot % group_slots / 12 : joints * 3 + slot - first_weight,
                column_bits(column, runtime::load<SmeltStream>(stream.data()).segments));
        }
    }
    for (const animation::KeyedTrack& track : clip.tracks.keyed) {
        const std::size_t path = track.format == SMELT_KEY_TRANSLATION ? 0 : track.format == SMELT_KEY_SCALE ? 2 : 1;
        const std::size_t size = sizeof(SmeltKeyedTrack) + track.values.size() +
                                 track.frames.size() * runtime::frame_number_size(clip.frames, track.frames.size());
        add(track.format == SMELT_KEY_WEIGHT ? joints * 3 + track.target : track.target * 3 + path, size * 8).keys = {
            {"keys", track.frames.size()}, {"key_bits", runtime::key_sizes[track.format] * 8}};
    }
    return shares;
}

/// Those that move, the largest first.
Json describe_tracks(const SmeltClip& view, const Clip& clip, std::size_t file_size) {
    std::vector<Json> tracks;
    const std::vector<Share> shares = find_shares(view, clip);
    auto share = shares.begin();
    const auto add = [&](Json track) {
        const auto& [bits, is_animated, keys] = *share++;
        if (!is_animated) return;
        track["bytes"] = (bits + 7) / 8;
        track["share"] = rounded(static_cast<double>(bits) / 8 / static_cast<double>(file_size), 1e4);
        if (!keys.is_null()) track.update(keys);
        tracks.push_back(std::move(track));
    };
    for (std::size_t joint = 0; joint < runtime::stored_joints(*view.record); ++joint) {
        for (const char* path : paths) add({{"joint", joint_name(clip, joint)}, {"path", path}});
    }
    for (const auto& [node, count] : clip.morphs) {
        for (std::uint32_t target = 0; target < count; ++target)
            add({{"node", node}, {"path", "weight"}, {"target", target}});
    }
    std::ranges::stable_sort(tracks, std::greater(),
                             [](const Json& track) { return track["bytes"].get<std::size_t>(); });
    return tracks;
}

void add_frames(Json& json, const SmeltClip& view, const Clip& clip) {
    const auto row = [](const SmeltTransform& transform) {
        return shortest(std::bit_cast<std::array<float, 10>>(transform));
    };
    json["joints"] = clip.joints;
    std::vector<SmeltTransform> pose(view.joint_count);
    std::vector<float> weights(view.weight_count);
    Json frames = Json::array(), all_weights, root_motion;
    for (std::uint32_t frame = 0; frame < clip.frames; ++frame) {
        SmeltTransform motion;
        smelt_clip_sample_frame(&view, frame, pose.data(), weights.data(), &motion);
        Json& rows = frames.emplace_back(Json::array());
        for (const SmeltTransform& transform : pose) rows.push_back(row(transform));
        if (!weights.empty()) all_weights.push_back(shortest(weights));
        if ((clip.flags & SMELT_CLIP_ROOT_MOTION) != 0) root_motion.push_back(row(motion));
    }
    json["frames"] = std::move(frames);
    if (!all_weights.is_null()) json["weights"] = std::move(all_weights);
    if (!root_motion.is_null()) json["root_motion"] = std::move(root_motion);
}

Json describe(const SmeltClip& view, const Clip& clip) {
    const auto has = [&](SmeltClipFlag flag) { return (clip.flags & flag) != 0; };
    Json json{{"codec", has(SMELT_CLIP_KEYFRAMES) ? "keyframe" : "adaptive"},
              {"skeleton", clip.skeleton},
              {"rate", shortest(clip.rate)},
              {"frame_count", clip.frames},
              {"duration", rounded(view.duration, 1e6)},
              {"joint_count", view.joint_count},
              {"loop", has(SMELT_CLIP_LOOPS)},
              {"additive", has(SMELT_CLIP_ADDITIVE)},
              {"has_root_motion", has(SMELT_CLIP_ROOT_MOTION)},
              {"error", shortest(clip.error)},
              {"error_joint", view.joint_count == 0 ? "" : joint_name(clip, clip.error_joint)},
              {"error_frame", clip.error_frame}};
    if (!clip.tags.empty()) json["tags"] = clip.tags;
    for (const auto& [name, time] : clip.events) json["events"].push_back({{"name", name}, {"time", shortest(time)}});
    for (const auto& [name, count] : clip.morphs) json["morphs"].push_back({{"node", name}, {"targets", count}});
    return json;
}

Json describe_set(ByteView file, bool with_frames) {
    const SmeltClipSet set = animation::open_clip_set(file);
    const std::int64_t separate = set.file->separate_size, saved = separate - std::ssize(file);
    Json json{
        {"kind", "animation_set"},
        {"separate_size", separate},
        {"saved", saved},
        {"saved_share", separate == 0 ? 0 : rounded(static_cast<double>(saved) / static_cast<double>(separate), 1e4)},
        {"clips", Json::array()}};
    for (std::uint32_t i = 0; i < set.count; ++i) {
        const SmeltClip view = smelt_clip_set_at(&set, i);
        const Clip clip = animation::read_clip(view);
        Json& item = json["clips"].emplace_back(Json{{"name", smelt_clip_set_name(&set, i)}});
        item.update(describe(view, clip));
        if (with_frames) add_frames(item, view, clip);
    }
    return json;
}

} // namespace

std::optional<Json> describe_animation(ByteView file, bool with_frames) {
    if (animation::is_clip_set(file)) return describe_set(file, with_frames);
    if (!animation::is_clip(file)) return std::nullopt;
    const SmeltClip view = animation::open_clip(file);
    const Clip clip = animation::read_clip(view);
    const std::uint64_t raw =
        clip.frames * (view.joint_count * sizeof(SmeltTransform) + view.weight_count * sizeof(float));
    Json json{{"kind", "animation"},
              {"raw_size", raw},
              {"ratio", rounded(static_cast<double>(raw) / static_cast<double>(file.size()), 100)}};
    json.update(describe(view, clip));
    json["tracks"] = describe_tracks(view, clip, file.size());
    if (with_frames) add_frames(json, view, clip);
    return json;
}

} // namespace smelt::compilers
