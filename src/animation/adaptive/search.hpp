#pragma once

// The third step: the coarsest steps under which the model keeps every joint within its allowance.

#include "animation/adaptive/error_model.hpp"
#include "animation/file/stream.hpp"

namespace smelt::animation {

/// A column for each freedom; nothing if the constants alone stray too far for any steps to do.
std::optional<std::vector<Column>> search_steps(const Motion& motion, const Components& components,
                                                std::span<const JointModel> models, std::span<const double> allowances);

} // namespace smelt::animation
