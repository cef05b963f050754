#pragma once

#include "base/bytes.hpp"

#include <string>

namespace smelt::test {

/// Gives the fuzzer a file to start from, if it is small and SMELT_SEEDS names a folder. `kind` is an extension with no
/// dot, and names the subfolder.
void keep_seed(std::string_view kind, ByteView file);

/// The same for every file below a folder.
void keep_seeds_in(const std::string& folder);

} // namespace smelt::test
