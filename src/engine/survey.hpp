#pragma once

#include "engine/job_graph.hpp"

namespace smelt::engine {

/// Records, by name, of selected assets that are no longer in the catalog.
using Orphans = std::map<std::string, Record>;

/// Checks every selected asset on one platform, on all cores, and gives the graph its standing, with a job for each
/// root that isn't simply fresh. When nothing has changed, this is the whole build. Throws os::Interrupted.
Orphans survey(Workspace& workspace, const BuildOptions& options, std::size_t platform, JobGraph& graph);

} // namespace smelt::engine
