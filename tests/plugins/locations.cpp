#include "plugins/locations.hpp"

namespace smelt::test {

const char* const samples_path = SAMPLES_PATH;
const char* const build_path = BUILD_PATH;
const char* const cmake_path = CMAKE_PATH;

} // namespace smelt::test
