#pragma once

// Between BLK parameters and the settings of a compiler whose options have their names.

#include "base/options.hpp"
#include "dialects/dagor/project/application.hpp"

namespace smelt::dagor {

Value to_value(const blk::Parameter& parameter);

/// Only what the block gives. A name that is no option is passed over, since Dagor has many more. Throws Error at the
/// line of a bad value.
Settings settings_in(const blk::Block& block, std::span<const Option> options);

/// Warns of the names that would be options in another letter case.
void warn_of_miscased(const blk::Block& block, std::span<const Option> options, BlkFiles& files);

/// Null if there is none.
const blk::Block* platform_block(const blk::Block& parameters, const Platform& platform);

/// `value` is one that the option has accepted, and no list.
blk::Parameter to_parameter(const std::string& name, const Value& value);

/// The blocks that say a list of tables. Each keeps what else its like in `before` holds.
std::vector<blk::Block> to_blocks(const Option& option, std::span<const Settings> tables, const blk::Block& before);

} // namespace smelt::dagor
