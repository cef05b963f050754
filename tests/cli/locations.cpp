#include "locations.hpp"

namespace smelt::test {

const char* const smelt_path = SMELT_PATH;
const char* const hold_worker_path = HOLD_WORKER_PATH;
const char* const docs_path = DOCS_PATH;

} // namespace smelt::test
