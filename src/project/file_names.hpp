#pragma once

// What the scan can tell of a file from its name alone.

#include "os/folders.hpp"

#include <span>
#include <string_view>

namespace smelt::project {

/// `suffix` is in lower case.
bool ends_with_any_case(std::string_view text, std::string_view suffix);

bool is_named(std::string_view file_name, std::string_view name);

/// Whether a file is hidden, or one that editors and file managers leave behind.
bool is_passed_over(std::string_view file_name);

/// Whether a file is the buffer or the materials of a model of its name, and so needs no rule.
bool serves_a_model(std::string_view name, std::span<const os::FolderEntry> neighbours);

/// "tank", for "Tank.fbx" and for "tank.lod01.fbx".
std::string model_stem(std::string_view file_name);

} // namespace smelt::project
