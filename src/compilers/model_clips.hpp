#pragma once

#include "compilers/animation.hpp"
#include "engine/context.hpp"
#include "model/skeleton.hpp"

namespace smelt::compilers {

/// One product that a model's clips give.
struct Cut {
    const model::Clip* clip = nullptr;
    /// What follows the model's stem in its name.
    std::string suffix;
    /// Its entry of `clip`, if it has one.
    const Settings* entry = nullptr;
};

std::vector<Cut> list_cuts(const model::Scene& scene, const Settings& settings);

/// An action for each, so that editing one clip compresses one.
void derive_clips(engine::Context& context, const model::Scene& scene, const model::Skeleton& skeleton,
                  const std::string& joint_prefix, ClipLinks links);

} // namespace smelt::compilers
