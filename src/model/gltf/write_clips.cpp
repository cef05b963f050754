#include "model/gltf/writing.hpp"
#include "model/pose.hpp"

#include <cmath>

namespace smelt::model::gltf {
namespace {

/// Two keys at one time make a jump. glTF's times must differ, so the earlier key moves back by the least step.
void separate_times(std::vector<float>& times) {
    for (std::size_t i = times.size() - 1; i-- > 0;) {
        if (times[i] >= times[i + 1]) times[i] = std::nextafter(times[i + 1], -std::numeric_limits<float>::infinity());
    }
}

/// Of a cubic track at time zero, which lies between the keys `later - 1` and `later`.
std::vector<float> slope_at_zero(const Track& track, std::size_t later) {
    const std::size_t width = track.width();
    const double span = track.times[later] - track.times[later - 1], t = -track.times[later - 1] / span;
    std::vector<float> slope(width);
    for (std::size_t i = 0; i < width; ++i) {
        const auto part = [&](std::size_t n) { return double{track.values[(3 * later - 2 + n) * width + i]}; };
        const double from = part(0), leaving = part(1), arriving = part(2), to = part(3);
        slope[i] = static_cast<float>(6 * t * (1 - t) * (to - from) / span + (1 - t) * (1 - 3 * t) * leaving +
                                      t * (3 * t - 2) * arriving);
    }
    return slope;
}

/// glTF has no negative times. Keys before the start give way to one that leaves the rest of the curve as it is.
void cut_at_zero(Track& track) {
    const std::size_t early = std::ranges::lower_bound(track.times, 0.0F) - track.times.begin();
    if (early == 0) return;
    const bool has_later = early < track.times.size();
    std::vector<float> times, values;
    if (!has_later || track.times[early] > 0) {
        times = {0};
        values = sample(track, 0);
        if (track.interpolation == Track::Interpolation::Cubic) {
            const std::vector<float> slope =
                has_later ? slope_at_zero(track, early) : std::vector<float>(values.size());
            values.insert(values.begin(), slope.begin(), slope.end());
            values.insert(values.end(), slope.begin(), slope.end());
        }
    }
    std::ranges::copy(std::span(track.times).subspan(early), std::back_inserter(times));
    std::ranges::copy(std::span(track.values).subspan(early * track.values_per_key() * track.width()),
                      std::back_inserter(values));
    track.times = std::move(times);
    track.values = std::move(values);
}

Track as_gltf_allows(Track track) {
    separate_times(track.times);
    cut_at_zero(track);
    const std::size_t parts = track.values_per_key();
    for (std::size_t key = 0; track.path == Track::Path::Rotation && key < track.times.size(); ++key) {
        make_unit(std::span(track.values).subspan((key * parts + parts / 2) * 4, 4), Transform().rotation);
    }
    // A spline needs two keys.
    if (track.interpolation == Track::Interpolation::Cubic && track.times.size() == 1) {
        track.values = sample(track, 0);
        track.interpolation = Track::Interpolation::Linear;
    }
    return track;
}

/// Those that glTF can hold, in their order. Of two for the same target, the later one counts.
std::vector<const Track*> tracks_of(const Clip& clip, const Scene& scene, const std::vector<int>& meshes) {
    std::map<std::pair<int, Track::Path>, const Track*> latest;
    for (const Track& track : clip.tracks) latest[{track.node, track.path}] = &track;
    std::vector<const Track*> tracks;
    for (const Track& track : clip.tracks) {
        const bool has_target = track.path != Track::Path::Weights || meshes[scene.nodes[track.node].mesh] != none;
        if (has_target && latest[{track.node, track.path}] == &track) tracks.push_back(&track);
    }
    return tracks;
}

struct TrackWriter {
    Output& output;
    /// Most tracks share their times with others.
    std::map<std::vector<float>, int> timelines;

    int add_numbers(const std::vector<float>& numbers, std::size_t width) const {
        return output.add_accessor(bytes_of(numbers), Component::Float, width, numbers.size() / width, Target::None);
    }

    int add_times(const std::vector<float>& times) {
        const auto [timeline, is_new] = timelines.try_emplace(times);
        if (is_new) {
            timeline->second = add_numbers(times, 1);
            output.accessor(timeline->second)["min"] = {times.front()};
            output.accessor(timeline->second)["max"] = {times.back()};
        }
        return timeline->second;
    }

    void write(const Track& track, Json& animation) {
        const int times = add_times(track.times);
        const int values = add_numbers(track.values, track.path == Track::Path::Weights ? 1 : track.width());
        const Json target{{"node", track.node}, {"path", track_paths.at(static_cast<std::size_t>(track.path))}};
        const std::size_t sampler = animation["samplers"].size();
        animation["channels"].push_back({{"sampler", sampler}, {"target", target}});
        animation["samplers"].push_back(
            {{"input", times},
             {"output", values},
             {"interpolation", interpolations.at(static_cast<std::size_t>(track.interpolation))}});
    }
};

} // namespace

void write_clips(const Scene& scene, const std::vector<int>& meshes, Output& output) {
    TrackWriter writer{output};
    for (std::size_t position = 0; position < scene.clips.size(); ++position) {
        const Clip& clip = scene.clips[position];
        Json animation{{"name", clip.name}};
        for (const Track* track : tracks_of(clip, scene, meshes)) writer.write(as_gltf_allows(*track), animation);
        Json timing{{"start", clip.start}, {"duration", clip.duration}, {"rate", clip.rate}};
        if (animation.contains("channels")) {
            notes_on(animation) = std::move(timing);
            output.add("animations", std::move(animation));
        } else {
            // An animation must have a channel.
            timing.update({{"name", clip.name}, {"position", position}});
            notes_on(output.root)["still_clips"].push_back(std::move(timing));
        }
    }
}

} // namespace smelt::model::gltf
