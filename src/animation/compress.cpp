#include "animation/compress.hpp"

#include "animation/adaptive/adaptive.hpp"
#include "animation/keyframe.hpp"
#include "animation/leverage.hpp"
#include "animation/measure.hpp"
#include "base/error.hpp"

#include <fmt/core.h>

namespace smelt::animation {
namespace {

/// What is left to the rounding in another's arithmetic, so that whoever checks the bound finds that it holds.
constexpr double safe_share = 0.997;
/// The linear model is about this good.
constexpr double first_adaptive_share = 0.99;
/// A joint's leverage is its worst case, and few of a chain's joints meet theirs at once.
constexpr double first_keyframe_share = 1;
constexpr int most_attempts = 12;

struct Attempt {
    Clip clip;
    Measurement measured;

    /// Above one, it isn't good enough.
    double excess() const {
        return std::max({measured.on_frames.share, measured.between_frames.share, measured.weights.share}) / safe_share;
    }
};

Attempt try_out(const Motion& motion, const Precision& precision, Codec codec, Tracks tracks) {
    Clip clip{.frames = static_cast<std::uint32_t>(motion.frames),
              .rate = static_cast<float>(motion.rate),
              .morphs = motion.morphs,
              .tracks = std::move(tracks)};
    if (codec == Codec::Keyframe) clip.flags |= SMELT_CLIP_KEYFRAMES;
    if (!motion.reference.empty()) clip.flags |= SMELT_CLIP_ADDITIVE;
    if (motion.has_root_motion) clip.flags |= SMELT_CLIP_ROOT_MOTION;
    for (const model::Joint& joint : motion.joints) clip.joints.push_back(joint.name);
    if (motion.has_root_motion) clip.joints.pop_back();

    const Measurement measured = measure(motion, precision, open_clip(write_clip(clip)));
    clip.error = static_cast<float>(measured.largest.metres);
    clip.error_joint = static_cast<std::uint32_t>(measured.largest.joint);
    clip.error_frame = static_cast<std::uint32_t>(measured.largest.frame);
    return {std::move(clip), measured};
}

Tracks encode_keyframes_within(const Motion& motion, const Precision& precision, std::span<const Thresholds> leverage,
                               double share) {
    const std::vector<int> chains = count_along_chains(motion, std::vector<bool>(leverage.size(), true));
    std::vector<Thresholds> thresholds;
    for (std::size_t joint = 0; joint < leverage.size(); ++joint) {
        const double factor = share / std::sqrt(chains[joint]);
        const auto& [translation, rotation, scale] = leverage[joint];
        thresholds.push_back({translation * factor, rotation * factor, scale * factor});
    }
    return encode_keyframes(motion, thresholds, precision.weight_tolerance * std::min(share, first_adaptive_share),
                            Reduction::Bounded);
}

[[noreturn]] void refuse(const Motion& motion, const Precision& precision, const Measurement& measured) {
    if (measured.weights.share > safe_share) {
        throw Error(fmt::format("morph weight {} is off by {:.3g} at frame {}, which 32-bit floats can't better",
                                measured.weights.joint, measured.weights.metres, measured.weights.frame),
                    "raise `weight_tolerance`");
    }
    const bool is_far = measured.rounding.share > safe_share;
    const bool is_between = !is_far && measured.on_frames.share <= safe_share;
    const Stray& worst = is_far ? measured.rounding : is_between ? measured.between_frames : measured.on_frames;
    throw Error(fmt::format("can't keep joint '{}' within the tolerance of {} m: {} frame {}, 32-bit floats leave it "
                            "{:.3g} m off",
                            motion.joints[worst.joint].name, precision.bounds[worst.joint].tolerance,
                            is_between ? "after" : "at", worst.frame, worst.metres),
                "bring it nearer the origin, check `scale`, or raise `tolerance`");
}

} // namespace

Clip compress(const Motion& motion, const Precision& precision, Codec codec) {
    const std::vector<Thresholds> leverage = find_leverage(motion, precision);
    const auto encode = codec == Codec::Adaptive ? encode_adaptive : encode_keyframes_within;
    double share = codec == Codec::Adaptive ? first_adaptive_share : first_keyframe_share;
    for (int count = 1;; ++count) {
        Attempt attempt = try_out(motion, precision, codec, encode(motion, precision, leverage, share));
        if (attempt.excess() <= 1) return std::move(attempt.clip);
        if (count == most_attempts || attempt.measured.rounding.share > safe_share)
            refuse(motion, precision, attempt.measured);
        // Each failure takes a longer step beyond what it seems to call for.
        share /= std::min(attempt.excess(), 16.0) * (1 + 0.01 * count * count);
    }
}

Clip compress_locally(const Motion& motion, const Precision& precision, std::span<const Thresholds> thresholds) {
    Tracks tracks = encode_keyframes(motion, thresholds, precision.weight_tolerance, Reduction::Classic);
    return try_out(motion, precision, Codec::Keyframe, std::move(tracks)).clip;
}

} // namespace smelt::animation
