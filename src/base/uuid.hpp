#pragma once

#include <string>

namespace smelt {

/// Of version 4.
std::string random_uuid();

} // namespace smelt
