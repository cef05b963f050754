#include "animation/leverage.hpp"

#include "animation/measure.hpp"

namespace smelt::animation {
namespace {

/// A joint that is scaled to nothing could stray without limit, which would show as soon as it is blended.
constexpr Thresholds loosest{.translation = 1e6, .rotation = 0.5, .scale = 0.25};

double largest_of(const model::Vec3& v) {
    return std::max({std::abs(v[0]), std::abs(v[1]), std::abs(v[2])});
}

} // namespace

std::vector<Thresholds> find_leverage(const Motion& motion, const Precision& precision) {
    const std::size_t count = motion.joints.size();
    std::vector<double> tightest(count, HUGE_VAL), reach(count);
    for (std::size_t joint = count; joint-- > 0;) {
        tightest[joint] = std::min(tightest[joint], precision.bounds[joint].tolerance);
        if (const int parent = motion.joints[joint].parent; parent != none)
            tightest[parent] = std::min(tightest[parent], tightest[joint]);
    }

    std::vector<Thresholds> limits(count, loosest);
    std::vector<Placement> placed;
    for (std::size_t frame = 0; frame < motion.frames; ++frame) {
        place(motion.joints, motion.pose(frame), placed);
        std::ranges::transform(precision.bounds, reach.begin(), &Bound::shell);
        for (std::size_t joint = count; joint-- > 0;) {
            const Transform& local = motion.at(frame, joint);
            const int parent = motion.joints[joint].parent;
            const double scaled_reach = reach[joint] * largest_of(local.scale);
            const double allowed = tightest[joint] / (parent == none ? 1 : placed[parent].stretch());
            const double added_to = motion.reference.empty() ? 1 : largest_of(motion.reference[joint].scale);
            Thresholds& limit = limits[joint];
            limit = {std::min(limit.translation, allowed), std::min(limit.rotation, allowed / scaled_reach),
                     std::min(limit.scale, allowed / (reach[joint] * added_to))};
            if (parent != none)
                reach[parent] = std::max(reach[parent], length(model::to_vector(local.translation)) + scaled_reach);
        }
    }
    return limits;
}

std::vector<int> count_along_chains(const Motion& motion, const std::vector<bool>& counts) {
    std::vector<int> totals(counts.size());
    for (std::size_t joint = 0; joint < totals.size(); ++joint) {
        const int parent = motion.joints[joint].parent;
        totals[joint] = (counts[joint] ? 1 : 0) + (parent == none ? 0 : totals[parent]);
    }
    for (std::size_t joint = totals.size(); joint-- > 0;) {
        totals[joint] = std::max(totals[joint], 1);
        if (const int parent = motion.joints[joint].parent; parent != none)
            totals[parent] = std::max(totals[parent], totals[joint]);
    }
    return totals;
}

} // namespace smelt::animation
