#pragma once

// The keys of project files that are no compiler's settings. The readers accept these and no others, and the JSON
// Schemas describe them.

#include "base/options.hpp"

namespace smelt::project {

using Keys = std::vector<Option>;

/// The top of smelt.toml, and what a Source project adds to it.
const Keys& project_keys();
const Keys& source_project_keys();

/// The tables [limits] and [import].
const Keys& limit_keys();
const Keys& import_keys();

/// The top of a .smelt.toml, besides `pack` and `export`.
const Keys& folder_keys();

/// These stand among settings.
const Keys& platform_keys();
const Keys& preset_keys();
const Keys& rule_keys();
const Keys& asset_file_keys();

std::vector<std::string> names_of(std::span<const Option> keys);

} // namespace smelt::project
