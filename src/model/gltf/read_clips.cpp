#include "model/gltf/reading.hpp"
#include "model/math.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::model::gltf {
namespace {

void normalize_rotations(Track& track) {
    for (std::size_t i = 0; i + 4 <= track.values.size(); i += 4) {
        const std::span key = std::span(track.values).subspan(i, 4);
        std::ranges::copy(to_floats(glm::normalize(to_rotation(Quat{key[0], key[1], key[2], key[3]}))), key.begin());
    }
}

Track read_track(Input& input, const tinygltf::AnimationSampler& sampler, const Field& field, Track::Path path) {
    constexpr auto linear = static_cast<std::size_t>(Track::Interpolation::Linear);
    const auto interpolation = static_cast<Track::Interpolation>(field["interpolation"].choice(interpolations, linear));
    const Accessor& keys = input.accessor(sampler.output);
    const std::size_t width = path == Track::Path::Weights ? 1 : path == Track::Path::Rotation ? 4 : 3;
    Track track{none, path, interpolation, input.accessor(sampler.input).numbers(1), keys.numbers(width)};
    if (track.times.empty()) field.fail("has no keys");
    if (path == Track::Path::Rotation && keys.is_quantized() && interpolation != Track::Interpolation::Cubic) {
        normalize_rotations(track);
    }
    return track;
}

/// The scene's nodes that a channel moves. Morph weights go with the mesh to each of its instances.
std::vector<int> targets_of(int node, Track::Path path, const Hierarchy& hierarchy, const Instances& instances,
                            const Scene& scene) {
    if (hierarchy.placed[node] == none) return {};
    if (path != Track::Path::Weights) return {hierarchy.placed[node]};
    const std::vector<int>& drawing = instances[node];
    return drawing.empty() || scene.meshes[scene.nodes[drawing.front()].mesh].targets.empty() ? std::vector<int>()
                                                                                              : drawing;
}

void read_timing(const Field& notes, Clip& clip) {
    clip.start = notes["start"].number();
    clip.duration = notes["duration"].number(clip.duration);
    clip.rate = notes["rate"].number();
}

Clip read_clip(Input& input, std::size_t index, const Hierarchy& hierarchy, const Instances& instances,
               const Scene& scene) {
    const tinygltf::Animation& source = input.document.model.animations[index];
    const Field field = input.document.root["animations"].item(index);
    if (field["channels"].size() != source.channels.size()) field.fail("has a broken channel");
    Clip clip{.name = source.name};
    bool has_others = false;
    for (std::size_t i = 0; i < source.channels.size(); ++i) {
        const tinygltf::AnimationChannel& channel = source.channels[i];
        const auto* const named = std::ranges::find(track_paths, channel.target_path);
        if (channel.target_node == none || named == track_paths.end()) {
            has_others = true;
            continue;
        }
        const auto path = static_cast<Track::Path>(named - track_paths.begin());
        const int sampler = field["channels"].item(i)["sampler"].index(source.samplers.size());
        for (const int node : targets_of(channel.target_node, path, hierarchy, instances, scene)) {
            input.buffers.spend(sizeof(Track));
            clip.tracks.push_back(read_track(input, source.samplers[sampler], field["samplers"].item(sampler), path));
            clip.tracks.back().node = node;
            clip.duration = std::max<double>(clip.duration, clip.tracks.back().times.back());
        }
    }
    if (has_others) {
        input.host.warn(fmt::format("clip '{}' keeps only what it does to nodes and morph weights", clip.name));
    }
    read_timing(input.document.notes(field), clip);
    return clip;
}

} // namespace

void read_clips(Input& input, const Hierarchy& hierarchy, const Instances& instances, Scene& scene) {
    for (std::size_t i = 0; i < input.document.model.animations.size(); ++i) {
        scene.clips.push_back(read_clip(input, i, hierarchy, instances, scene));
    }
    for (const Field& notes : input.document.notes(input.document.root)["still_clips"].items()) {
        Clip clip{.name = std::string(notes["name"].text())};
        read_timing(notes, clip);
        const int position = std::max(notes["position"].index(scene.clips.size() + 1), 0);
        scene.clips.insert(scene.clips.begin() + position, std::move(clip));
    }
}

} // namespace smelt::model::gltf
