#pragma once

#include "dialects/cryengine/project/layout.hpp"
#include "edit/import.hpp"

namespace smelt::cryengine {

/// The first phase of an import: it compiles everything in memory, since what a model gives can't be foretold.
struct Import {
    edit::ImportPlan plan;
    /// Of the plan's files and descriptors, and of the skeleton list, by their paths from the root.
    std::map<std::string, Bytes> contents;
    /// Empty unless a skeleton has to join it.
    std::string skeleton_list;

    /// The second phase, for what is left of the plan.
    edit::Transaction changes() const;
};

/// Throws Error for a file that is broken, or of a kind that isn't supported.
Import plan_import(const project::Config& config, const ProjectLayout& layout, engine::Executor& executor,
                   const edit::ImportRequest& request);

} // namespace smelt::cryengine
