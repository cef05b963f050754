#include "model/exchange/collada/clips.hpp"

#include "model/exchange/collada/bake.hpp"
#include "model/exchange/keys.hpp"

#include <fmt/core.h>

#include <cmath>

namespace smelt::model::exchange::collada {
namespace {

/// For sampling curves in a file that has no frame rate.
constexpr double usual_rate = 60;
/// Even keys that are further apart than this allows are poses, not frames.
constexpr double lowest_rate = 10;

using Selection = std::vector<const Channel*>;

std::vector<Element> channels_below(Element parent) {
    std::vector<Element> found;
    parent.find_node([&](Element element) {
        if (is(element, "channel")) found.push_back(element);
        return false;
    });
    return found;
}

/// The rate at which a curve has a key for every frame, or zero.
double rate_of(const std::vector<float>& times) {
    if (times.size() < 3) return 0;
    const double step = (double{times.back()} - times.front()) / static_cast<double>(times.size() - 1);
    const auto is_uneven = [&](float a, float b) { return std::abs(b - a - step) > step / 20; };
    if (step == 0 || step > 1 / lowest_rate || std::ranges::adjacent_find(times, is_uneven) != times.end()) return 0;
    return rate_from_frame_time(step);
}

Range range_of(const Selection& channels) {
    Range range{INFINITY, -INFINITY};
    for (const Channel* channel : channels) {
        range = {std::min(range.start, channel->curve.times.front()), std::max(range.end, channel->curve.times.back())};
    }
    return range;
}

class ClipReader {
public:
    ClipReader(Document& document, Element visual_scene, const Instances& instances, Scene& scene)
        : document_(document), instances_(instances), scene_(scene) {
        for (const Element extra : visual_scene.children("extra")) {
            for (const Element technique : extra.children("technique")) read_timeline(technique);
        }
        for (const Element library : document.root().children("library_animations")) {
            for (const Element element : channels_below(library)) {
                auto channel = document.within(element, [&] { return read_channel(document, element); });
                if (!channel || !instances.contains(channel->target)) continue;
                in_order_.push_back(&channels_.try_emplace(element, std::move(*channel)).first->second);
            }
        }
    }

    void read() {
        const double rate = frame_rate(in_order_);
        Baker baker(document_, scene_, rate >= lowest_rate ? rate : usual_rate);
        std::set<const Channel*> used;
        for (const Element clip : document_.all("animation_clip")) {
            const Selection selection = select(clip);
            used.insert(selection.begin(), selection.end());
            document_.within(clip, [&] { add_named_clip(baker, clip, selection); });
        }
        Selection rest = in_order_;
        std::erase_if(rest, [&](const Channel* channel) { return used.contains(channel); });
        if (rest.empty()) return;
        const Range keys = range_of(rest),
                    shown{std::max(keys.start, timeline_.start), std::min(keys.end, timeline_.end)};
        add_clip(baker, "", rest, shown.start < shown.end ? shown : keys);
    }

private:
    /// The exporters of 3ds Max, Maya and the FBX SDK say which part of the timeline is meant.
    void read_timeline(Element technique) {
        if (const auto rate = number_in(technique.child("frame_rate")); rate > 0) stated_rate_ = *rate;
        if (const auto start = number_in(technique.child("start_time"))) timeline_.start = static_cast<float>(*start);
        if (const auto end = number_in(technique.child("end_time"))) timeline_.end = static_cast<float>(*end);
    }

    double frame_rate(const Selection& channels) const {
        double rate = 0;
        for (const Channel* channel : channels) rate = std::max(rate, rate_of(channel->curve.times));
        return rate > 0 ? rate : stated_rate_;
    }

    Selection select(Element clip) {
        Selection selection;
        for (const Element instance : clip.children("instance_animation")) {
            for (const Element element : channels_below(document_.follow(instance, "url", "animation"))) {
                if (channels_.contains(element)) selection.push_back(&channels_.at(element));
            }
        }
        return selection;
    }

    void add_named_clip(Baker& baker, Element clip, const Selection& channels) {
        if (channels.empty())
            return document_.warn(fmt::format("the clip {} moves nothing, and is left out", quote(name_of(clip))));
        const auto time = [&](const char* name, float fallback) {
            return attribute(clip, name).empty() ? fallback : static_cast<float>(parse_number(attribute(clip, name)));
        };
        const Range range{time("start", 0), time("end", range_of(channels).end)};
        if (range.end < range.start)
            throw Error(fmt::format("the clip {} ends before it starts", quote(name_of(clip))));
        add_clip(baker, name_of(clip), channels, range);
    }

    void add_clip(Baker& baker, const std::string& name, const Selection& channels, Range range) {
        // By node, so that the order of the tracks doesn't depend on addresses.
        std::map<std::pair<int, bool>, Selection> by_target;
        for (const Channel* channel : channels) {
            by_target[{instances_.at(channel->target).front(), channel->kind.has_value()}].push_back(channel);
        }
        Clip clip{
            .name = name, .start = range.start, .duration = range.end - range.start, .rate = frame_rate(channels)};
        for (const auto& [key, group] : by_target) baker.bake(group, instances_.at(group.front()->target), range, clip);
        scene_.clips.push_back(std::move(clip));
    }

    Document& document_;
    const Instances& instances_;
    Scene& scene_;
    std::map<Element, Channel> channels_;
    Selection in_order_;
    Range timeline_{-INFINITY, INFINITY};
    double stated_rate_ = 0;
};

} // namespace

void read_clips(Document& document, Element visual_scene, const Instances& instances, Scene& scene) {
    ClipReader(document, visual_scene, instances, scene).read();
}

} // namespace smelt::model::exchange::collada
