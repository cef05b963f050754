#pragma once

// Paths that only the build system knows.

namespace smelt::test {

/// Holds the libraries that are built from samples/.
extern const char* const samples_path;
extern const char* const build_path;
extern const char* const cmake_path;

} // namespace smelt::test
