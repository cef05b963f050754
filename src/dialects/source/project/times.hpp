#pragma once

// Mod Companion takes an asset for fresh if its content and game files all have one time, in whole seconds.

#include "engine/workspace.hpp"

namespace smelt::source {

/// Gives that to each fresh asset that lacks it, and tells the state, so that nothing counts as changed. Assets that
/// share a content file get the same time.
void sync_times(engine::Workspace& workspace, const std::string& content_folder, const std::string& output_folder);

/// Whether the files exist, and have such a time.
bool have_one_time(std::span<const std::string> paths);

} // namespace smelt::source
