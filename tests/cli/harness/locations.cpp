#include "cli/harness/locations.hpp"

namespace smelt::test {

const char* const smelt_path = SMELT_PATH;
const char* const hold_worker_path = HOLD_WORKER_PATH;
const char* const source_path = SOURCE_PATH;

} // namespace smelt::test
