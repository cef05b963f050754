#include "compilers/animation_options.hpp"

#include "animation/motion.hpp"
#include "base/error.hpp"
#include "base/patterns.hpp"

#include <fmt/core.h>

namespace smelt::compilers {
namespace {

using Tables = std::vector<Settings>;
constexpr auto last_frame = static_cast<double>(animation::most_samples);

Option amount(const char* name, double fallback, const char* help, double minimum = 0) {
    return {.name = name, .fallback = fallback, .help = help, .minimum = minimum, .maximum = 1e6};
}

Option frame(const char* name, std::int64_t fallback, const char* help) {
    return {.name = name, .fallback = fallback, .help = help, .minimum = -last_frame, .maximum = last_frame};
}

/// Those that each entry of `clip` has too.
std::vector<Option> cut_options() {
    return {frame("first_frame", 0, "Where a clip starts, in the source's frames; below zero counts from the end"),
            frame("last_frame", -1, "Where it ends, likewise"),
            {"loop", false, "Whether sampling past a clip's end starts it again"},
            {"additive",
             "none",
             "Stores how a clip differs from the bind pose, or from `reference_frame`",
             {"none", "bind", "frame"}},
            {"root_motion",
             "keep",
             "Takes the root's travel along the ground out of the pose, with its turning or without",
             {"keep", "extract", "extract_travel"}},
            {.name = "event",
             .fallback = Tables(),
             .help = "Named moments of a clip, by `time` in seconds or by `frame`, from where it starts",
             .keys = {{"name", ""}, amount("time", 0, ""), amount("frame", 0, "")}},
            {"tags", std::vector<std::string>(), "Words by which an `animation_set` can gather clips"}};
}

void check_events(const Settings& settings) {
    for (const Settings& event : settings.tables("event")) {
        if (event.text("name").empty()) throw Error("each `event` needs a `name`");
        if (event.number("time") > 0 && event.number("frame") > 0)
            throw Error(fmt::format("the event '{}' has both a `time` and a `frame`", event.text("name")), "keep one");
    }
}

} // namespace

std::vector<Option> clip_options() {
    // The classic compressor's defaults.
    constexpr double translation_threshold = 0.000316, rotation_threshold = 0.0362, scale_threshold = 1e-7;
    const animation::Bound bound;
    std::vector<Option> options{
        {"codec", "adaptive", "How clips are compressed", {"adaptive", "keyframe"}},
        amount("tolerance", bound.tolerance, "How far a point near a joint may stray, in metres", 1e-9),
        amount("shell", bound.shell, "How far from each joint those points lie, in metres", 1e-9),
        amount("weight_tolerance", animation::Precision().weight_tolerance, "How far a morph weight may stray", 1e-7),
        {"error_space",
         "object",
         "For `keyframe`: whether `tolerance` holds, or the three thresholds hold for each joint alone",
         {"object", "local"}},
        amount("translation_threshold", translation_threshold, "In metres; zero keeps every key"),
        amount("rotation_threshold", rotation_threshold, "In degrees; likewise"),
        amount("scale_threshold", scale_threshold, "As a difference of factors; likewise"),
        {.name = "joint",
         .fallback = Tables(),
         .help = "Other bounds for the joints whose `name` matches a glob; `multiply` scales their thresholds",
         .keys = {{"name", ""}, amount("tolerance", 0, ""), amount("shell", 0, ""), amount("multiply", 1, "")}},
        {.name = "rate",
         .fallback = 0.0,
         .help = "A clip's frames a second. 0 is the source's own, or 30; `keys` is the rate that its keys lie on",
         .choices = {"keys"},
         .minimum = 0,
         .maximum = 1000}};
    std::ranges::move(cut_options(), std::back_inserter(options));
    options.insert(options.end(),
                   {frame("reference_frame", 0, "The source's frame that `additive = \"frame\"` subtracts"),
                    {"reference_clip", "", "Another of the model's clips, which that frame is taken from"},
                    {"root_joint", "", "The joint whose motion is extracted; by default the first that travels"}});
    return options;
}

Option split_option() {
    std::vector<Option> keys{{"name", ""}, {"from", ""}};
    std::ranges::move(cut_options(), std::back_inserter(keys));
    return {.name = "clip",
            .fallback = Tables(),
            .help = "Named clips to cut `from` the model's own, which then has no product",
            .keys = std::move(keys)};
}

void check_clip_settings(const Settings& settings) {
    if (settings.text("error_space") == "local" && settings.text("codec") != "keyframe")
        throw Error("error_space = \"local\" needs codec = \"keyframe\"");
    if (const auto* rate = std::get_if<double>(&settings.at("rate")); rate && *rate > 0 && *rate < 0.001)
        throw Error(fmt::format("rate can't be {}", *rate), "it is in frames a second");
    for (const Settings& entry : settings.tables("joint")) {
        if (entry.text("name").empty()) throw Error("each `joint` needs a `name`");
        glob_to_regex(entry.text("name"));
    }
    check_events(settings);
    if (!settings.values.contains("clip")) return;
    for (const Settings& entry : settings.tables("clip")) {
        if (entry.text("name").empty()) throw Error("each `clip` needs a `name`");
        check_events(entry);
    }
}

} // namespace smelt::compilers
