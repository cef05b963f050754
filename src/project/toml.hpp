#pragma once

#include "base/toml.hpp"

namespace smelt::project {

/// `file` is relative to `root`.
TomlNode read_toml(const std::string& root, const std::string& file);

} // namespace smelt::project
