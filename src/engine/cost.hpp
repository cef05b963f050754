#pragma once

#include "engine/job.hpp"

namespace smelt::engine {

/// What running the asset's own compiler is likely to take.
Cost estimate_cost(const Workspace& workspace, const Job& job);

/// The same for a derived step.
Cost estimate_cost(const Workspace& workspace, Compilers compilers, const Job& job, const Step& step);

} // namespace smelt::engine
