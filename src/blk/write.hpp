#pragma once

#include "blk/block.hpp"

namespace smelt::blk {

/// `name:type=value`.
std::string write(const Parameter& parameter);

/// `name{ … }`, over several lines.
std::string write(const Block& block);

/// What stands between a block's braces, as a file that reads back the same.
std::string write_contents(const Block& block);

/// In quotes, if it needs them.
std::string write_name(std::string_view name);

} // namespace smelt::blk
