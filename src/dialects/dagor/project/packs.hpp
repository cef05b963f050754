#pragma once

#include "dialects/dagor/project/finder.hpp"

namespace smelt::dagor {

/// The path of an asset's pack below the folder of packs, in lower case and ending in ".dxp.bin" or ".grp". Empty if it
/// is to be in none. Throws Error for a value that names no pack.
std::string pack_of(const Application& application, const Description& asset);

} // namespace smelt::dagor
