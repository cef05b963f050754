#pragma once

// A VTF before 7.6 gets formats that Valve's games load, in place of the presets'. The compiler can't tell a preset's
// format from one that somebody named, so the warning about those comes from where settings are layered.

#include "project/resolve.hpp"
#include "project/scan.hpp"

namespace smelt::front {

/// A warning if the settings are a VTF's, and name a format that it won't get.
std::optional<Diagnostic> format_warning(const project::Resolved& resolved);

/// Adds one to the inventory for each line that names such a format.
void warn_of_formats(const project::Config& config, const project::ScanOptions& options, project::Inventory& inventory);

} // namespace smelt::front
