#pragma once

#include "engine/job.hpp"

namespace smelt::engine {

/// The record of a job whose steps have all ended, less its products' stamps.
Record summarize_steps(const Job& job);

} // namespace smelt::engine
