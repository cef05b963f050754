#include "model/exchange/collada/bake.hpp"

#include "model/exchange/keys.hpp"

#include <fmt/core.h>

#include <cmath>

namespace smelt::model::exchange::collada {
namespace {

using Channels = std::span<const Channel* const>;

/// About 400 MB of tracks.
constexpr std::size_t most_keys = 1 << 23;
/// A track turns the short way round, so no step between keys may come near half a turn.
constexpr double widest_turn = 90;
/// In frames: a stretch this little over a whole number of them has only rounding to blame.
constexpr double frame_slack = 0.05;

double largest_change(const Curve& curve, std::size_t key) {
    double change = 0;
    for (std::size_t column = 0; column < curve.values.width(); ++column) {
        change = std::max(change, std::abs(double{curve.values.at(key + 1, column)} - curve.values.at(key, column)));
    }
    return change;
}

bool only_steps(Channels channels) {
    return std::ranges::all_of(channels, [](const Channel* channel) {
        const auto& shapes = channel->curve.shapes;
        return std::count(shapes.begin(), shapes.end() - 1, Curve::Shape::Step) == std::ssize(shapes) - 1;
    });
}

void drive(const Channel& channel, float time, std::span<double> numbers) {
    evaluate(channel.curve, time, numbers.subspan(channel.first, channel.curve.values.width()));
}

std::vector<Track> bake_transform(Document& document, Channels channels, std::span<const float> times) {
    const Element node = channels.front()->target;
    std::vector<Step> steps = read_steps(document, node);
    Track translation{.path = Track::Path::Translation}, rotation{.path = Track::Path::Rotation},
        scale{.path = Track::Path::Scale};
    for (const float time : times) {
        for (const Channel* channel : channels) drive(*channel, time, steps[channel->step].numbers);
        const Transform key = combine(document, node, steps);
        translation.values.insert(translation.values.end(), key.translation.begin(), key.translation.end());
        append_rotation(rotation.values, key.rotation);
        scale.values.insert(scale.values.end(), key.scale.begin(), key.scale.end());
    }
    return {std::move(translation), std::move(rotation), std::move(scale)};
}

std::vector<Track> bake_weights(const Mesh& mesh, Channels channels, std::span<const float> times) {
    std::vector<double> weights(mesh.targets.size());
    std::ranges::transform(mesh.targets, weights.begin(), &MorphTarget::default_weight);
    Track track{.path = Track::Path::Weights};
    for (const float time : times) {
        for (const Channel* channel : channels) drive(*channel, time, weights);
        track.values.insert(track.values.end(), weights.begin(), weights.end());
    }
    return {std::move(track)};
}

} // namespace

void Baker::check_room(double keys) const {
    if (keys_ + keys > most_keys)
        throw Error(fmt::format("the animations need more than {} keys", most_keys), "export fewer or shorter clips");
}

void Baker::add_times(const Channel& channel, Range range, std::vector<float>& times) {
    const Curve& curve = channel.curve;
    times.insert(times.end(), curve.times.begin(), curve.times.end());
    for (std::size_t key = 0; key + 1 < curve.times.size(); ++key) {
        const float start = curve.times[key], end = curve.times[key + 1];
        const double from = std::max(start, range.start), to = std::min(end, range.end),
                     change = largest_change(curve, key);
        const Curve::Shape shape = curve.shapes[key];
        if (shape == Curve::Shape::Step || start == end) {
            if (change > 0) times.push_back(std::nextafter(end, -INFINITY));
            continue;
        }
        const bool turns = (channel.kind == Step::Kind::Rotate || channel.kind == Step::Kind::LookAt) && change > 0;
        if (to <= from || (shape == Curve::Shape::Linear && !turns)) continue;
        const double pieces = std::ceil(std::max((to - from) * rate_ - frame_slack, turns ? change / widest_turn : 0));
        check_room(static_cast<double>(times.size()) + pieces);
        for (int i = 1; i < pieces; ++i) times.push_back(static_cast<float>(from + (to - from) * i / pieces));
    }
}

std::vector<float> Baker::choose_times(Channels channels, Range range) {
    const bool is_stepped = only_steps(channels);
    std::vector<float> times;
    for (const Channel* channel : channels) {
        if (is_stepped) {
            times.insert(times.end(), channel->curve.times.begin(), channel->curve.times.end());
        } else {
            add_times(*channel, range, times);
        }
        for (float& time : times) time = std::clamp(time, range.start, range.end);
        std::ranges::sort(times);
        times.erase(std::ranges::unique(times).begin(), times.end());
    }
    return times;
}

void Baker::bake(Channels channels, std::span<const int> nodes, Range range, Clip& clip) {
    const std::vector<float> times = choose_times(channels, range);
    const Mesh* morphed = channels.front()->kind ? nullptr : &scene_.meshes[scene_.nodes[nodes.front()].mesh];
    // A key of a transform is ten numbers.
    const auto keys =
        static_cast<double>(times.size() * nodes.size() * (morphed ? 1 + morphed->targets.size() / 10 : 1));
    check_room(keys);
    keys_ += keys;
    for (Track& track :
         morphed ? bake_weights(*morphed, channels, times) : bake_transform(document_, channels, times)) {
        if (only_steps(channels)) track.interpolation = Track::Interpolation::Step;
        for (const float time : times) track.times.push_back(time - range.start);
        for (const int node : nodes) {
            track.node = node;
            clip.tracks.push_back(track);
        }
    }
}

} // namespace smelt::model::exchange::collada
