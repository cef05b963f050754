#pragma once

#include "front/json.hpp"

namespace smelt::front {

/// A BLK file with its includes and directives worked in: as a tree, and under "resolved" as text.
Json describe_blk(const std::string& path);

} // namespace smelt::front
