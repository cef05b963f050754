#include "animation/keyframe.hpp"

#include "animation/file/bit_writer.hpp"
#include "animation/file/constants.hpp"
#include "base/byte_io.hpp"
#include "base/portable_math.hpp"
#include "runtime/src/clip_coding.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

namespace smelt::animation {
namespace {

using model::to_rotation;
using model::to_vector;

/// Each longer span is checked from its start, so a limit keeps the time linear.
constexpr std::size_t longest_span = 256;

/// Lengthens each span while `fits(from, to, between)` holds for every frame that it skips.
std::vector<std::uint32_t> choose_keys(std::size_t frames, bool keeps_all, const auto& fits) {
    const auto spans = [&](std::size_t from, std::size_t to) {
        for (std::size_t between = from + 1; between < to; ++between) {
            if (!fits(from, to, between)) return false;
        }
        return true;
    };
    std::vector<std::uint32_t> keys{0};
    for (std::size_t from = 0; from + 1 < frames; from = keys.back()) {
        std::size_t to = from + 1;
        while (!keeps_all && to + 1 < frames && to - from < longest_span && spans(from, to + 1)) ++to;
        keys.push_back(static_cast<std::uint32_t>(to));
    }
    return keys;
}

std::size_t size_of(std::size_t keys, std::size_t frames, SmeltKeyFormat format) {
    return keys * (runtime::key_sizes[format] + runtime::frame_number_size(static_cast<std::uint32_t>(frames), keys));
}

KeyedTrack make_track(SmeltKeyFormat format, std::vector<std::uint32_t> keys, ByteView all_values,
                      Reduction reduction) {
    const std::size_t size = runtime::key_sizes[format], frames = all_values.size() / size;
    if (reduction == Reduction::Bounded && size_of(keys.size(), frames, format) > all_values.size()) {
        keys.resize(frames);
        std::iota(keys.begin(), keys.end(), 0);
    }
    KeyedTrack track{.format = format, .frames = std::move(keys)};
    for (const std::uint32_t frame : track.frames) append(track.values, all_values.subspan(frame * size, size));
    return track;
}

glm::dquat blend(const glm::dquat& from, const glm::dquat& to, double fraction) {
    return normalize(from * (1 - fraction) + to * (dot(from, to) < 0 ? -fraction : fraction));
}

double fraction_at(std::size_t from, std::size_t to, std::size_t between) {
    return static_cast<double>(between - from) / static_cast<double>(to - from);
}

/// Tells whether two unit quaternions are within an angle, by the chord between them.
class AngleLimit {
public:
    explicit AngleLimit(double radians) : chord_(2 * portable_sin_pi(std::min(radians / std::numbers::pi, 1.0) / 4)) {}

    bool operator()(const glm::dquat& a, const glm::dquat& b) const {
        const glm::dquat chord = dot(a, b) < 0 ? a + b : a - b;
        return dot(chord, chord) <= chord_ * chord_;
    }

private:
    double chord_;
};

/// Nothing if even a key at every frame strays too far.
std::optional<KeyedTrack> reduce_in(SmeltKeyFormat format, std::span<const model::Quat> rotations, double threshold,
                                    Reduction reduction) {
    const AngleLimit is_near(threshold), is_near_between(2 * threshold);
    std::vector<glm::dquat> exact, decoded;
    Bytes encoded;
    for (const model::Quat& rotation : rotations) {
        const Bytes key = encode_rotation_key(format, rotation);
        append(encoded, key);
        model::Quat value;
        runtime::decode_rotation_key(format, key.data(), value.data());
        exact.push_back(normalize(to_rotation(rotation)));
        decoded.push_back(normalize(to_rotation(value)));
        if (threshold > 0 && format != SMELT_KEY_ROTATION128 && !is_near(exact.back(), decoded.back())) return {};
    }
    // A blend of quaternions has no even speed, so meeting the frames says little about what lies between.
    const auto fits = [&](std::size_t from, std::size_t to, std::size_t between) {
        const double fraction = fraction_at(from, to, between), half_frame = fraction_at(from, to, from + 1) / 2;
        const auto fits_towards = [&](std::size_t neighbour, double at) {
            return is_near_between(blend(decoded[from], decoded[to], at), blend(exact[between], exact[neighbour], 0.5));
        };
        return is_near(blend(decoded[from], decoded[to], fraction), exact[between]) &&
               (reduction == Reduction::Classic || (fits_towards(between - 1, fraction - half_frame) &&
                                                    (between + 1 < to || fits_towards(to, fraction + half_frame))));
    };
    return make_track(format, choose_keys(rotations.size(), threshold == 0, fits), encoded, reduction);
}

/// One joint's channels, frame after frame.
struct Channels {
    std::vector<float> translations, scales;
    std::vector<model::Quat> rotations;

    Channels(const Motion& motion, std::size_t joint) {
        for (std::size_t frame = 0; frame < motion.frames; ++frame) {
            const Transform stored = motion.stored(frame, joint);
            translations.insert(translations.end(), stored.translation.begin(), stored.translation.end());
            scales.insert(scales.end(), stored.scale.begin(), stored.scale.end());
            rotations.push_back(stored.rotation);
        }
    }
};

bool stays_at(std::span<const float> numbers, const glm::dvec3& value, double threshold) {
    for (std::size_t i = 0; i < numbers.size(); i += 3) {
        if (length(glm::dvec3(numbers[i], numbers[i + 1], numbers[i + 2]) - value) > threshold) return false;
    }
    return true;
}

/// The bind pose goes into the constants, with this share of a threshold.
constexpr double constant_share = 0.125;

void encode_joint(const Channels& channels, std::size_t joint, const Transform& bind, const Thresholds& limit,
                  Reduction reduction, Constants& constants, std::vector<KeyedTrack>& tracks) {
    const auto add = [&](KeyedTrack track, Fractions& replaced) {
        track.target = static_cast<std::uint16_t>(joint);
        tracks.push_back(std::move(track));
        replaced = {};
    };
    Constants::Joint& fixed = constants.joints[joint];
    const glm::dvec3 translation =
        constants.set_translation(joint, to_vector(bind.translation), glm::dvec3(limit.translation * constant_share));
    if (!stays_at(channels.translations, translation, limit.translation))
        add(reduce_numbers(SMELT_KEY_TRANSLATION, channels.translations, limit.translation, reduction),
            fixed.translation);

    const glm::dquat rotation =
        Constants::set_rotation(fixed.before, normalize(to_rotation(bind.rotation)), limit.rotation * constant_share);
    const AngleLimit is_near(limit.rotation);
    if (!std::ranges::all_of(channels.rotations, [&](auto& q) { return is_near(normalize(to_rotation(q)), rotation); }))
        add(reduce_rotations(channels.rotations, limit.rotation, reduction), fixed.before);

    const glm::dvec3 scale =
        constants.set_scale(joint, to_vector(bind.scale), glm::dvec3(limit.scale * constant_share));
    if (!stays_at(channels.scales, scale, limit.scale))
        add(reduce_numbers(SMELT_KEY_SCALE, channels.scales, limit.scale, reduction), fixed.scale);
}

} // namespace

Bytes encode_rotation_key(SmeltKeyFormat format, const model::Quat& rotation) {
    Bytes key;
    if (format == SMELT_KEY_ROTATION128) {
        append_value(key, rotation);
        return key;
    }
    const bool is_short = format == SMELT_KEY_ROTATION48;
    const auto largest = std::ranges::max_element(rotation, {}, [](float c) { return std::abs(c); }) - rotation.begin();
    const double factor = (rotation[largest] < 0 ? -1 : 1) / length(to_rotation(rotation));
    BitWriter writer(key);
    for (int i = 0; i < 3; ++i) {
        const auto [width, steps] = is_short ? std::pair(15, runtime::steps_in_15_bits)
                                    : i < 2  ? std::pair(21, runtime::steps_in_21_bits)
                                             : std::pair(20, runtime::steps_in_20_bits);
        const double value = rotation[i < largest ? i : i + 1] * factor + runtime::smallest_three_reach;
        writer.put(std::clamp(static_cast<int>(std::floor(value * steps + 0.5)), 0, (1 << width) - 1), width);
    }
    if (is_short) writer.put(0, 1);
    writer.put(largest, 2);
    return key;
}

KeyedTrack reduce_rotations(std::span<const model::Quat> rotations, double threshold, Reduction reduction) {
    if (threshold == 0) return reduce_in(SMELT_KEY_ROTATION64, rotations, 0, reduction).value();
    const auto size = [&](const KeyedTrack& track) {
        return size_of(track.frames.size(), rotations.size(), track.format);
    };
    KeyedTrack best = reduce_in(SMELT_KEY_ROTATION128, rotations, threshold, reduction).value();
    for (const SmeltKeyFormat format : {SMELT_KEY_ROTATION64, SMELT_KEY_ROTATION48}) {
        auto track = reduce_in(format, rotations, threshold, reduction);
        if (track && size(*track) <= size(best)) best = std::move(*track);
    }
    return best;
}

KeyedTrack reduce_numbers(SmeltKeyFormat format, std::span<const float> numbers, double threshold,
                          Reduction reduction) {
    const std::size_t width = runtime::key_sizes[format] / sizeof(float);
    auto keys = choose_keys(numbers.size() / width, threshold == 0, [&](auto from, auto to, auto between) {
        const double fraction = fraction_at(from, to, between);
        double squared = 0;
        for (std::size_t i = 0; i < width; ++i) {
            const double error = numbers[from * width + i] * (1 - fraction) + numbers[to * width + i] * fraction -
                                 numbers[between * width + i];
            squared += error * error;
        }
        return squared <= threshold * threshold;
    });
    const ByteView values(reinterpret_cast<const std::uint8_t*>(numbers.data()), numbers.size_bytes());
    return make_track(format, std::move(keys), values, reduction);
}

Tracks encode_keyframes(const Motion& motion, std::span<const Thresholds> thresholds, double weight_threshold,
                        Reduction reduction) {
    // What an additive clip does when it adds nothing stands for its bind pose.
    std::vector<Transform> binds(motion.joints.size());
    if (motion.reference.empty()) std::ranges::transform(motion.joints, binds.begin(), &model::Joint::bind);
    Constants constants(binds);
    Tracks tracks{constants.translation_range, constants.scale_range};
    for (std::size_t joint = 0; joint < binds.size(); ++joint)
        encode_joint({motion, joint}, joint, binds[joint], thresholds[joint], reduction, constants, tracks.keyed);
    tracks.constants = constants.pack();

    std::vector<float> weights(motion.frames);
    for (std::size_t i = 0, count = motion.weight_count(); i < count; ++i) {
        for (std::size_t frame = 0; frame < motion.frames; ++frame) weights[frame] = motion.weights[frame * count + i];
        if (std::ranges::all_of(weights, std::logical_not())) continue;
        tracks.keyed.push_back(reduce_numbers(SMELT_KEY_WEIGHT, weights, weight_threshold, reduction));
        tracks.keyed.back().target = static_cast<std::uint16_t>(i);
    }
    return tracks;
}

} // namespace smelt::animation
