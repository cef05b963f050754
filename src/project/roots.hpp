#pragma once

#include "project/scan.hpp"
#include "script/script.hpp"

namespace smelt::project {

/// Decides where building starts: adds the assets that the script starts and, with `roots`, leaves all that those
/// don't name to be built on demand. `script` may be null. Throws Error for a root that names nothing.
void choose_roots(Inventory& inventory, const Config& config, const script::Script* script);

} // namespace smelt::project
