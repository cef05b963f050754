#pragma once

// Paths that only the build system knows. They stay in one file, so that checkouts share the other files' objects.

namespace smelt::test {

extern const char* const smelt_path;
extern const char* const hold_worker_path;
/// The top of this repository.
extern const char* const source_path;

} // namespace smelt::test
