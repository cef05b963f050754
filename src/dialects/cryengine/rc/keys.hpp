#pragma once

#include <string>

namespace smelt::cryengine::rc {

/// `key` is in lower case.
bool is_known_key(std::string_view key);

/// What /help prints.
std::string describe_keys();

} // namespace smelt::cryengine::rc
