#include "animation/adaptive/adaptive.hpp"

#include "animation/adaptive/search.hpp"
#include "animation/leverage.hpp"
#include "animation/measure.hpp"
#include "runtime/src/clip_coding.hpp"

namespace smelt::animation {
namespace {

using runtime::ScaleChannel;

/// The share of its leverage within which a component counts as constant, in a chain of one joint.
constexpr double constant_share = 0.5;
/// What all the scales in a chain may use up. Twists can't express their errors, so they are settled first.
constexpr double scale_share = 0.3;
constexpr int most_attempts = 4;

Column round_evenly(std::uint32_t slot, std::span<const float> values, double step) {
    double largest = 0;
    for (const float value : values) largest = std::max<double>(largest, std::abs(value));
    Column column{slot, level_for(step, largest)};
    const double exact_step = runtime::step_of(column.level), limit = Column::largest_value;
    for (const float value : values)
        column.values.push_back(static_cast<std::int32_t>(std::clamp(std::round(value / exact_step), -limit, limit)));
    return column;
}

std::vector<Thresholds> find_negligible(const Motion& motion, std::span<const Thresholds> leverage, double share) {
    const std::vector<int> chains = count_along_chains(motion, std::vector<bool>(leverage.size(), true));
    std::vector<Thresholds> negligible;
    for (std::size_t joint = 0; joint < leverage.size(); ++joint) {
        // Errors along a chain add up as a random walk does.
        const double factor = share * constant_share / std::sqrt(chains[joint]);
        const auto& [translation, rotation, scale] = leverage[joint];
        negligible.push_back({translation * factor, rotation * factor, scale * share * scale_share / chains[joint]});
    }
    return negligible;
}

/// By joint and axis.
using ScaleErrors = std::vector<std::array<std::vector<float>, 3>>;

ScaleErrors round_scales(const Motion& motion, const Components& components, std::span<const Thresholds> leverage,
                         double share, std::vector<Column>& columns) {
    std::vector<bool> is_scaled;
    is_scaled.reserve(leverage.size());
    for (const JointComponents& joint : components.joints)
        is_scaled.push_back(
            std::ranges::any_of(std::span(joint.channels).subspan(ScaleChannel), &Component::is_animated));
    const std::vector<int> chains = count_along_chains(motion, is_scaled);

    ScaleErrors errors(leverage.size());
    for (std::uint32_t joint = 0; joint < errors.size(); ++joint) {
        for (int axis = 0; axis < 3; ++axis) {
            const Component& component = components.joints[joint].channels[ScaleChannel + axis];
            if (component.extent > 0) errors[joint][axis] = component.values;
            if (!component.is_animated) continue;
            const Column& column =
                columns.emplace_back(round_evenly(runtime::slot_of(joint, ScaleChannel + axis), component.values,
                                                  2 * leverage[joint].scale * share * scale_share / chains[joint]));
            for (std::size_t frame = 0; frame < motion.frames; ++frame)
                errors[joint][axis][frame] -= static_cast<float>(column.values[frame]) * runtime::step_of(column.level);
        }
    }
    return errors;
}

/// By joint: what the scales leave of its tolerance.
std::vector<double> find_allowances(const Motion& motion, const Precision& precision, const ScaleErrors& errors,
                                    double share) {
    std::vector<double> used(errors.size());
    const auto is_exact = [](const auto& axes) { return std::ranges::all_of(axes, &std::vector<float>::empty); };
    std::vector<Placement> exact, rounded;
    for (std::size_t frame = std::ranges::all_of(errors, is_exact) ? motion.frames : 0; frame < motion.frames;
         ++frame) {
        std::vector<Transform> pose(motion.pose(frame).begin(), motion.pose(frame).end());
        for (std::size_t joint = 0; joint < pose.size(); ++joint) {
            for (int axis = 0; axis < 3; ++axis) {
                const float base = motion.reference.empty() ? 1 : motion.reference[joint].scale[axis];
                if (!errors[joint][axis].empty()) pose[joint].scale[axis] -= errors[joint][axis][frame] * base;
            }
        }
        place(motion.joints, motion.pose(frame), exact);
        place(motion.joints, pose, rounded);
        for (std::size_t joint = 0; joint < pose.size(); ++joint)
            used[joint] =
                std::max(used[joint], distance_between(exact[joint], rounded[joint], precision.bounds[joint].shell));
    }
    std::vector<double> allowances(used.size());
    for (std::size_t joint = 0; joint < used.size(); ++joint) {
        const double wanted = precision.bounds[joint].tolerance * share;
        allowances[joint] = std::max(wanted - used[joint], wanted / 4);
    }
    return allowances;
}

void round_weights(const Motion& motion, double tolerance, std::vector<Column>& columns) {
    const std::uint32_t first_slot = runtime::first_weight_slot(static_cast<std::uint32_t>(motion.joints.size()));
    std::vector<float> weights(motion.frames);
    for (std::size_t i = 0, count = motion.weight_count(); i < count; ++i) {
        for (std::size_t frame = 0; frame < motion.frames; ++frame) weights[frame] = motion.weights[frame * count + i];
        // A power of two keeps 0 and 1 exact.
        const double step = std::ldexp(1.0, std::ilogb(2 * tolerance));
        columns.push_back(round_evenly(first_slot + static_cast<std::uint32_t>(i), weights, step));
    }
}

/// As fine as a column can be, for when no steps satisfy the model. Measuring then says where it fails.
void round_finest(const Components& components, std::vector<Column>& columns) {
    for (std::uint32_t joint = 0; joint < components.joints.size(); ++joint) {
        for (int channel = 0; channel < ScaleChannel; ++channel) {
            const Component& component = components.joints[joint].channels[channel];
            if (component.is_animated)
                columns.push_back(round_evenly(runtime::slot_of(joint, channel), component.values, 0));
        }
    }
}

} // namespace

Tracks encode_adaptive(const Motion& motion, const Precision& precision, std::span<const Thresholds> leverage,
                       double share) {
    double constants_share = share;
    for (int attempt = 1;; ++attempt, constants_share /= 4) {
        const Components components = split_into_components(motion, find_negligible(motion, leverage, constants_share));
        std::vector<Column> columns;
        const auto allowances =
            find_allowances(motion, precision, round_scales(motion, components, leverage, share, columns), share);
        auto found = search_steps(motion, components, model_errors(motion, precision, components), allowances);
        if (!found && attempt < most_attempts) continue;

        if (found) std::ranges::move(*found, std::back_inserter(columns));
        if (!found) round_finest(components, columns);
        round_weights(motion, precision.weight_tolerance * share, columns);
        const Constants& constants = components.constants;
        return {constants.translation_range, constants.scale_range, constants.pack(),
                pack_columns(std::move(columns), 2)};
    }
}

} // namespace smelt::animation
