// Biovision's motion capture format: a tree of joints, then a line of numbers for each frame.

#include "base/text.hpp"
#include "model/exchange/formats.hpp"
#include "model/exchange/keys.hpp"
#include "model/exchange/polygons.hpp"
#include "model/exchange/scanner.hpp"
#include "model/math.hpp"

#include <fmt/core.h>

namespace smelt::model::exchange {
namespace {

/// One column of the frames.
struct Channel {
    int node = none;
    Track::Path path = Track::Path::Translation;
    int axis = 0;
};

Channel parse_channel(int node, std::string_view word) {
    static const std::vector<std::string> names{"Xposition", "Yposition", "Zposition", "Xrotation", "Yrotation",
                                                "Zrotation", "Xscale",    "Yscale",    "Zscale"};
    constexpr std::array paths{Track::Path::Translation, Track::Path::Rotation, Track::Path::Scale};
    for (int i = 0; i < std::ssize(names); ++i) {
        if (is_keyword(word, fold_case(names[i]))) return {node, paths[i / 3], i % 3};
    }
    throw Error("expected a channel but found " + quote(word), did_you_mean(word, names));
}

/// A name may hold spaces, so it runs up to the brace.
std::string read_name(Scanner& text) {
    std::string name;
    for (std::string_view word = text.word(); word != "{"; word = text.word()) {
        if (word.empty()) {
            text.expect("{");
            break;
        }
        name += name.empty() ? "" : " ";
        name += word;
        if (name.ends_with('{')) return name.substr(0, name.size() - 1);
    }
    return name;
}

std::vector<Channel> read_hierarchy(Scanner& text, Scene& scene) {
    std::vector<Channel> channels;
    text.expect("hierarchy");
    for (int open = none;;) {
        const std::string_view word = text.any_word();
        const bool is_inside = open != none;
        if (is_keyword(word, "root") || is_keyword(word, "joint")) {
            open = add_node(scene, {.name = read_name(text), .parent = open, .is_joint = true});
        } else if (is_inside && scene.nodes[open].is_joint && is_keyword(word, "end")) {
            read_name(text);
            open = add_node(scene, {.name = scene.nodes[open].name + "_end", .parent = open});
        } else if (is_inside && is_keyword(word, "offset")) {
            scene.nodes[open].local.translation = {text.number(), text.number(), text.number()};
        } else if (is_inside && is_keyword(word, "channels")) {
            for (auto left = to_integer(text.word()); left > 0; --left) {
                channels.push_back(parse_channel(open, text.any_word()));
            }
        } else if (is_inside && word == "}") {
            open = scene.nodes[open].parent;
        } else if (!is_inside && !scene.nodes.empty() && is_keyword(word, "motion")) {
            return channels;
        } else {
            throw Error(word.empty() ? "the file is truncated: it ends in the hierarchy"
                                     : fmt::format("{} doesn't belong here in the hierarchy", quote(word)));
        }
    }
}

/// Reads "Frames: 12" and its like, with or without spaces round the colon.
std::string read_field(Scanner& text, std::string_view label) {
    const std::string_view first = text.any_word();
    std::string line = std::string(first) + text.rest_of_line(), key(label);
    std::erase(line, ' ');
    std::erase(key, ' ');
    if (!is_keyword(line.substr(0, key.size()), fold_case(key)))
        throw Error(fmt::format("expected '{}' but found {}", label, quote(first)));
    return line.substr(key.size());
}

/// Gathers frames into one track for each path of a joint that has channels.
class Recorder {
public:
    Recorder(const Scene& scene, const std::vector<Channel>& channels) : scene_(scene) {
        std::map<std::pair<int, Track::Path>, std::size_t> found;
        for (std::size_t i = 0; i < channels.size(); ++i) {
            const auto [node, path, axis] = channels[i];
            const auto [entry, is_new] = found.try_emplace({node, path}, tracks_.size());
            if (is_new) tracks_.push_back({.node = node, .path = path});
            columns_.resize(tracks_.size());
            columns_[entry->second].push_back({i, axis});
        }
    }

    void add(float time, std::span<const double> frame) {
        for (std::size_t i = 0; i < tracks_.size(); ++i) {
            Track& track = tracks_[i];
            track.times.push_back(time);
            if (track.path == Track::Path::Rotation) {
                glm::dquat rotation(1, 0, 0, 0);
                for (const auto& [column, axis] : columns_[i]) rotation *= rotation_about(axis, frame[column]);
                append_rotation(track.values, to_floats(rotation));
                continue;
            }
            // A position takes the place of the offset, which is why exporters repeat the offset in every frame.
            const Transform& rest = scene_.nodes[track.node].local;
            Vec3 value = track.path == Track::Path::Scale ? rest.scale : rest.translation;
            for (const auto& [column, axis] : columns_[i]) value[axis] = static_cast<float>(frame[column]);
            track.values.insert(track.values.end(), value.begin(), value.end());
        }
    }

    std::vector<Track> take() { return std::move(tracks_); }

private:
    struct Column {
        std::size_t index = 0;
        int axis = 0;
    };

    const Scene& scene_;
    std::vector<Track> tracks_;
    std::vector<std::vector<Column>> columns_;
};

/// False if the file ends first.
bool read_frame(Scanner& text, std::span<double> frame) {
    for (double& value : frame) {
        const std::string_view word = text.any_word();
        if (word.empty()) return false;
        value = to_number(word);
    }
    if (!text.word().empty())
        throw Error(
            fmt::format("a frame doesn't have the {} that the channels call for", count_of(frame.size(), "number")));
    return true;
}

void read_motion(Scanner& text, const std::vector<Channel>& channels, Scene& scene, const ImportHost& host) {
    const std::int64_t count = to_integer(read_field(text, "Frames:"));
    if (count < 0) throw Error("the number of frames is negative");
    const double frame_time = to_number(read_field(text, "Frame Time:"));
    if (count == 0 || channels.empty()) return;
    if (frame_time <= 0 && count > 1) throw Error("the frame time must be above zero");
    const double rate = frame_time > 0 ? rate_from_frame_time(frame_time) : 0;

    Recorder recorder(scene, channels);
    std::vector<double> frame(channels.size());
    double time = 0;
    for (std::int64_t i = 0; i < count; ++i) {
        if (!read_frame(text, frame))
            throw Error(fmt::format("the file is truncated: it has {} of its {}", i, count_of(count, "frame")));
        if (i > 0) time = static_cast<double>(i) / rate;
        recorder.add(static_cast<float>(time), frame);
    }
    if (!text.any_word().empty())
        host.warn(fmt::format("the file declares {} and has more, which are left out", count_of(count, "frame")));
    scene.clips.push_back({.duration = time, .rate = rate, .tracks = recorder.take()});
}

} // namespace

bool is_bvh(ByteView file) {
    return is_keyword(Scanner(opening_of(file), {.comments = true}).any_word(), "hierarchy");
}

Scene read_bvh(ByteView file, const ImportHost& host) {
    Scanner text(text_of(file), {.comments = true});
    Scene scene;
    text.with_line([&] { read_motion(text, read_hierarchy(text, scene), scene, host); });
    return scene;
}

} // namespace smelt::model::exchange
