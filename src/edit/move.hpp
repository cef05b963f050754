#pragma once

#include "edit/transaction.hpp"
#include "engine/executor.hpp"
#include "engine/workspace.hpp"
#include "project/scan.hpp"

namespace smelt::edit {

struct MovePlan {
    Transaction changes;
    /// Of references that couldn't be mended.
    std::vector<Diagnostic> warnings;
};

/// Moves a file or a folder among the sources, with all that belongs to it, and mends the references to it. Paths start
/// at the project's root. Throws Error if something is in the way.
MovePlan plan_move(const project::Config& config, const project::Inventory& inventory, engine::Workspace& workspace,
                   engine::Executor& executor, const std::string& from, const std::string& to);

} // namespace smelt::edit
