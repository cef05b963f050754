#include "compilers/animation_clip.hpp"

#include "animation/compress.hpp"
#include "animation/measure.hpp"
#include "animation/root_motion.hpp"
#include "animation/take.hpp"
#include "base/patterns.hpp"
#include "base/serial.hpp"
#include "base/text.hpp"
#include "compilers/animation_options.hpp"

#include <fmt/core.h>

#include <numbers>

namespace smelt::compilers {
namespace {

using animation::Motion;
using animation::Precision;
using animation::Take;

constexpr double usual_rate = 30;
/// Extracted root motion carries every joint, so it gets this share of their tolerance, and the pose the rest.
constexpr double root_motion_share = 0.2;

/// A take's own frames, by which settings name moments in it.
class Timeline {
public:
    Timeline(const Take& take, const Settings& settings) : rate_(take.clip().rate > 0 ? take.clip().rate : usual_rate) {
        if (std::holds_alternative<std::string>(settings.at("rate")))
            rate_ = animation::rate_of_keys(take.clip()).value_or(rate_);
        last_ = std::round(take.clip().duration * rate_);
        duration_ = take.clip().duration;
    }

    double rate() const { return rate_; }

    double time_of(const Settings& settings, const char* key) const {
        const auto given = static_cast<double>(settings.integer(key));
        const double frame = given < 0 ? last_ + 1 + given : given;
        if (frame < 0 || frame > last_)
            throw Error(fmt::format("{} is {}, but the source has frames 0 to {} at {:.5g} a second", key, given, last_,
                                    rate_));
        return frame == last_ && last_ > 0 ? duration_ : frame / rate_;
    }

private:
    double rate_;
    double last_ = 0;
    double duration_ = 0;
};

std::vector<std::string> names_of(const Motion& motion) {
    std::vector<std::string> names(motion.joints.size());
    std::ranges::transform(motion.joints, names.begin(), &model::Joint::name);
    return names;
}

/// Calls `apply(entry, joint)` for each entry of `joint` in turn, and each joint that it matches.
void for_each_override(engine::Context& context, const Motion& motion, const auto& apply) {
    std::vector<int> found;
    for (const Settings& entry : context.settings().tables("joint")) {
        const std::string& glob = entry.text("name");
        PatternSet pattern;
        pattern.add(glob_to_regex(glob));
        pattern.seal();
        bool matched = false;
        for (std::size_t joint = 0; joint < motion.joints.size(); ++joint) {
            pattern.match(motion.joints[joint].name, found);
            if (found.empty() && motion.joints[joint].name != glob) continue;
            apply(entry, joint);
            matched = true;
        }
        const std::string guess = matched ? "" : did_you_mean(glob, names_of(motion));
        if (!matched) context.warn(fmt::format("no joint matches '{}'{}{}", glob, guess.empty() ? "" : "; ", guess));
    }
}

struct Limits {
    Precision precision;
    std::vector<animation::Thresholds> local;
};

Limits read_limits(engine::Context& context, const Motion& motion) {
    const Settings& settings = context.settings();
    const std::size_t count = motion.joints.size();
    Limits limits{
        {{count, {settings.number("tolerance"), settings.number("shell")}}, settings.number("weight_tolerance")}};
    std::vector<double> factors(count, 1);
    for_each_override(context, motion, [&](const Settings& entry, std::size_t joint) {
        animation::Bound& bound = limits.precision.bounds[joint];
        if (entry.number("tolerance") > 0) bound.tolerance = entry.number("tolerance");
        if (entry.number("shell") > 0) bound.shell = entry.number("shell");
        factors[joint] = entry.number("multiply");
    });

    std::vector<model::Transform> binds(count);
    std::ranges::transform(motion.joints, binds.begin(), &model::Joint::bind);
    std::vector<animation::Placement> placed;
    place(motion.joints, binds, placed);
    for (std::size_t joint = 0; joint < count; ++joint) {
        // A rig in centimetres under a scale of 0.01 has the same skin around it.
        constexpr double smallest_unit = 1e-4, rounding = 1e-3;
        const double unit = placed[joint].stretch(), factor = factors[joint];
        if (unit >= smallest_unit && unit < 1 - rounding) limits.precision.bounds[joint].shell /= unit;
        limits.local.push_back({settings.number("translation_threshold") * factor,
                                settings.number("rotation_threshold") * factor * std::numbers::pi / 180,
                                settings.number("scale_threshold") * factor});
    }
    return limits;
}

void extract_root_motion(const Settings& settings, Motion& motion, Limits& limits) {
    const std::vector<std::string> names = names_of(motion);
    const std::string& named = settings.text("root_joint");
    const std::size_t joint = named.empty() ? likely_root(motion) : std::ranges::find(names, named) - names.begin();
    if (joint == names.size()) throw Error(fmt::format("there is no joint '{}'", named), did_you_mean(named, names));
    if (names.size() == model::most_joints) throw Error("the skeleton leaves no room for root motion");
    animation::extract_root_motion(motion, joint, settings.text("root_motion") == "extract");

    auto& bounds = limits.precision.bounds;
    const double tightest = std::ranges::min(bounds, {}, &animation::Bound::tolerance).tolerance * root_motion_share;
    const double reach = reach_of(motion, limits.precision);
    for (animation::Bound& bound : bounds) bound.tolerance -= tightest;
    // A point anywhere within the reach strays by at most three times what those on the axes do.
    bounds.push_back({tightest / 3, reach});
    limits.local.push_back(limits.local[joint]);
}

void make_additive(engine::Context& context, const Take& take, Motion& motion) {
    Motion base{.frames = 1};
    if (context.settings().text("additive") == "bind") {
        for (const model::Joint& joint : take.joints) base.poses.push_back(joint.bind);
    } else {
        const Take other = context.inputs().size() > 2 ? deserialize<Take>(context.inputs()[2]) : take;
        base =
            resample(other, Timeline(other, context.settings()).time_of(context.settings(), "reference_frame"), 1, 1);
    }
    motion.reference = std::move(base.poses);
    motion.reference.resize(motion.joints.size());
    if (base.morphs != motion.morphs) return;
    for (std::size_t i = 0; i < motion.weights.size(); ++i) motion.weights[i] -= base.weights[i % base.weights.size()];
}

std::vector<animation::Event> read_events(engine::Context& context, const Motion& motion, double source_rate) {
    const double duration = static_cast<double>(motion.frames - 1) / motion.rate, slack = 0.5 / motion.rate;
    std::vector<animation::Event> events;
    for (const Settings& entry : context.settings().tables("event")) {
        const double time = entry.number("time") + entry.number("frame") / source_rate;
        if (time <= duration + slack) {
            events.push_back({entry.text("name"), static_cast<float>(std::min(time, duration))});
            continue;
        }
        context.warn(fmt::format("the event '{}' at {:.4g} s is left out of a clip of {:.4g} s", entry.text("name"),
                                 time, duration));
    }
    std::ranges::stable_sort(events, {}, &animation::Event::time);
    return events;
}

/// No codec can bring back what falls between frames.
void note_resampling(engine::Context& context, const Take& take, const Motion& motion, double start,
                     const Precision& precision) {
    const auto is_linear = [](const model::Track& track) {
        return track.interpolation == model::Track::Interpolation::Linear;
    };
    const auto rate = animation::rate_of_keys(take.clip());
    if (motion.frames < 2 || (rate == motion.rate && std::ranges::all_of(take.clip().tracks, is_linear))) return;
    const Motion halves =
        resample(take, start + 0.5 / motion.rate, motion.rate, static_cast<double>(motion.frames - 1));
    const animation::Stray worst = measure_resampling(motion, halves, precision);
    if (worst.share <= 1) return;
    context.note(
        fmt::format("at {:.5g} frames a second, {} strays {:.2g} m from the source's curves after frame {}; {}",
                    motion.rate, motion.joints[worst.joint].name, worst.metres, worst.frame,
                    rate && rate != motion.rate ? fmt::format("its keys lie on rate = {}", *rate)
                                                : "a higher `rate` follows them more closely"));
}

} // namespace

animation::Clip make_clip(engine::Context& context) {
    const Settings& settings = context.settings();
    check_clip_settings(settings);
    const auto take = deserialize<Take>(context.source());
    const Timeline timeline(take, settings);
    const double start = timeline.time_of(settings, "first_frame"), end = timeline.time_of(settings, "last_frame");
    if (end < start) throw Error("last_frame comes before first_frame");
    const auto* given_rate = std::get_if<double>(&settings.at("rate"));
    const double rate = given_rate && *given_rate > 0 ? *given_rate : timeline.rate();

    Motion motion = resample(take, start, rate, std::round((end - start) * rate) + 1);
    Limits limits = read_limits(context, motion);
    note_resampling(context, take, motion, start, limits.precision);
    if (settings.text("root_motion") != "keep" && !motion.joints.empty()) extract_root_motion(settings, motion, limits);
    if (settings.text("additive") != "none") make_additive(context, take, motion);

    const auto codec = settings.text("codec") == "keyframe" ? animation::Codec::Keyframe : animation::Codec::Adaptive;
    animation::Clip clip = settings.text("error_space") == "local"
                               ? compress_locally(motion, limits.precision, limits.local)
                               : compress(motion, limits.precision, codec);
    if (settings.flag("loop")) clip.flags |= SMELT_CLIP_LOOPS;
    clip.events = read_events(context, motion, timeline.rate());
    clip.tags = settings.texts("tags");
    return clip;
}

} // namespace smelt::compilers
