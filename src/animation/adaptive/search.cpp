#include "animation/adaptive/search.hpp"

#include "runtime/src/clip_coding.hpp"

#include <numeric>

#include <ranges>

namespace smelt::animation {
namespace {

using runtime::Lanes;
using runtime::WideVector;

/// Where the search starts: each freedom's step leaves this sum of squared errors, in tolerances.
constexpr double first_error = 1;
/// How many levels finer than that it looks before it gives up: a factor of 256.
constexpr int most_refinement = 32;
/// The linear model holds for steps of a rotation's parameters up to this.
constexpr double coarsest_turn = 0.05;
/// Whether a step fits is partly luck, so one that doesn't is skipped this many times.
constexpr std::uint32_t longest_stride = 2;
/// Relaxing may cost as much as so many passes over the skeleton, which keeps the time linear for long chains.
constexpr std::size_t most_passes = 250;

class Search {
public:
    Search(const Motion& motion, const Components& components, std::span<const JointModel> models,
           std::span<const double> allowances)
        : motion_(motion), models_(models), allowances_(allowances), blocks_((motion.frames + 3) / 4),
          states_(models.size()) {
        order_depth_first();
        for (std::size_t joint = 0; joint < models.size(); ++joint) {
            states_[joint].twists.resize(blocks_);
            states_[joint].trial.resize(blocks_);
            for (const Freedom& freedom : models[joint].freedoms)
                states_[joint].steps.push_back(first_step(freedom, components.joints[joint].channels[freedom.channel]));
        }
    }

    /// Makes all steps finer together until they fit, each tree by itself.
    bool refine() {
        for (std::size_t first = 0; first < order_.size(); first += states_[order_[first]].descendants + 1) {
            const auto tree = std::span(order_).subspan(first, states_[order_[first]].descendants + 1);
            for (int levels = 0; !accept_if_within(tree.front()); ++levels) {
                if (levels == most_refinement) return false;
                for (const std::size_t joint : tree) {
                    for (Step& step : states_[joint].steps) step.level -= step.level > step.finest ? 1 : 0;
                }
            }
        }
        return true;
    }

    /// Then makes them coarser one by one, in rounds, so that all get a share of what is left.
    void relax() {
        work_ = 0;
        for (bool any = true; any;) {
            any = false;
            for (const auto joint : std::views::reverse(order_)) {
                for (Step& step : states_[joint].steps) {
                    if (work_ > most_passes * order_.size()) return;
                    if (!step.is_settled) any |= coarsen(joint, step);
                }
            }
        }
    }

    std::vector<Column> columns() {
        std::vector<Column> all;
        for (std::size_t joint = 0; joint < states_.size(); ++joint) {
            const std::size_t first = all.size();
            for (std::size_t i = 0; i < states_[joint].steps.size(); ++i) {
                const auto slot =
                    runtime::slot_of(static_cast<std::uint32_t>(joint), models_[joint].freedoms[i].channel);
                all.push_back({slot, states_[joint].steps[i].level});
            }
            round_joint(joint, twists_above(joint), [&](std::size_t freedom, Lanes counts) {
                std::array<float, 4> four{};
                counts.store(four.data());
                constexpr auto largest = static_cast<float>(Column::largest_value);
                for (const float count : four)
                    all[first + freedom].values.push_back(
                        static_cast<std::int32_t>(std::clamp(count, -largest, largest)));
            });
        }
        for (Column& column : all) column.values.resize(motion_.frames);
        return all;
    }

private:
    struct Step {
        std::uint32_t level = 0, finest = 0, coarsest = 0;
        bool is_settled = false;
    };

    struct State {
        /// By freedom.
        std::vector<Step> steps;
        /// Under the steps that were last accepted, and those on trial.
        std::vector<Twist> twists, trial;
        /// In `order_`, where its descendants follow it.
        std::size_t position = 0, descendants = 0;
    };

    static Step first_step(const Freedom& freedom, const Component& component) {
        // Beyond a few times its extent a component is all zeros.
        double limit = 4 * component.extent;
        if (freedom.channel >= runtime::RotationChannel) limit = std::min(limit, coarsest_turn);
        const double step = std::min(first_error / std::sqrt(freedom.stiffness), limit);
        return {level_for(step, component.extent), level_for(0, component.extent), level_for(limit, component.extent)};
    }

    void order_depth_first() {
        for (std::size_t joint = states_.size(); joint-- > 0;) {
            const int parent = motion_.joints[joint].parent;
            if (parent != none) states_[parent].descendants += states_[joint].descendants + 1;
        }
        order_.resize(states_.size());
        std::vector<std::size_t> next_below(states_.size());
        for (std::size_t joint = 0, next_root = 0; joint < states_.size(); ++joint) {
            const int parent = motion_.joints[joint].parent;
            std::size_t& next = parent == none ? next_root : next_below[parent];
            order_[states_[joint].position = next] = joint;
            next_below[joint] = next + 1;
            next += states_[joint].descendants + 1;
        }
    }

    bool coarsen(std::size_t joint, Step& step) {
        const std::uint32_t level = step.level;
        while (step.level < std::min(level + longest_stride, step.coarsest)) {
            ++step.level;
            if (accept_if_within(joint)) return true;
        }
        step.level = level;
        step.is_settled = true;
        return false;
    }

    const Twist* twists_above(std::size_t joint) const {
        const int parent = motion_.joints[joint].parent;
        return parent == none ? nullptr : states_[parent].twists.data();
    }

    /// Rounds a joint and all below it afresh, and keeps the result if none strays too far.
    bool accept_if_within(std::size_t top) {
        const auto subtree = std::span(order_).subspan(states_[top].position, states_[top].descendants + 1);
        for (const std::size_t joint : subtree) {
            ++work_;
            const Twist* above = joint == top ? twists_above(top) : states_[motion_.joints[joint].parent].trial.data();
            if (!round_joint(joint, above, [](std::size_t, Lanes) {})) return false;
        }
        for (const std::size_t joint : subtree) states_[joint].twists.swap(states_[joint].trial);
        return true;
    }

    /// Fills the joint's `trial`. Stops at the first frames that are beyond its allowance.
    bool round_joint(std::size_t joint, const Twist* above, const auto& take_counts) {
        const JointModel& model = models_[joint];
        State& state = states_[joint];
        std::array<Lanes, 6> steps, per_step;
        for (std::size_t i = 0; i < state.steps.size(); ++i) {
            steps[i] = Lanes::of(runtime::step_of(state.steps[i].level));
            per_step[i] = Lanes::of(1) / steps[i];
        }
        const Lanes allowed = Lanes::of(static_cast<float>(allowances_[joint] * allowances_[joint]));

        for (std::size_t block = 0; block < blocks_; ++block) {
            const JointModel::Frames& geometry = model.frames[block];
            Twist twist = geometry.drift;
            if (above) {
                twist.turn = twist.turn + above[block].turn;
                twist.shift = twist.shift + above[block].shift + cross(above[block].turn, geometry.arm);
            }
            for (std::size_t i = 0; i < state.steps.size(); ++i) {
                const auto& [value, axis, gain] = model.freedoms[i].frames[block];
                const Lanes wanted = value - (dot(gain.turn, twist.turn) + dot(gain.shift, twist.shift));
                const Lanes count = round_to_even(wanted * per_step[i]);
                take_counts(i, count);
                WideVector& moved = model.freedoms[i].channel >= runtime::RotationChannel ? twist.turn : twist.shift;
                moved = moved + axis * (count * steps[i] - value);
            }
            Lanes farthest = dot(twist.shift, twist.shift);
            for (const WideVector& point : geometry.shell) {
                const WideVector error = twist.shift + cross(twist.turn, point);
                farthest = max(farthest, dot(error, error));
            }
            if (!all_at_most(farthest, allowed)) return false;
            state.trial[block] = twist;
        }
        return true;
    }

    const Motion& motion_;
    std::span<const JointModel> models_;
    std::span<const double> allowances_;
    std::size_t blocks_;
    std::vector<State> states_;
    std::vector<std::size_t> order_;
    /// In joints rounded.
    std::size_t work_ = 0;
};

} // namespace

std::optional<std::vector<Column>> search_steps(const Motion& motion, const Components& components,
                                                std::span<const JointModel> models,
                                                std::span<const double> allowances) {
    Search search(motion, components, models, allowances);
    if (!search.refine()) return std::nullopt;
    search.relax();
    return search.columns();
}

} // namespace smelt::animation
