#pragma once

// Learning a plugin's parts without running any of its code in this process.

#include "base/digest.hpp"
#include "script/plugin/table.hpp"

#include <optional>

namespace smelt::script::plugin {

/// Asks a process of its own, which runs `serve_description`. Throws Error, naming the file, however that one fails.
std::vector<Part> ask_for_description(const std::string& path);

[[noreturn]] void serve_description(const std::string& path);

/// Nothing if the file is missing or damaged.
std::optional<std::vector<Part>> read_description(const std::string& file);

/// Does nothing if the file can't be written: it only saves time.
void keep_description(const std::string& file, const std::vector<Part>& parts);

} // namespace smelt::script::plugin
