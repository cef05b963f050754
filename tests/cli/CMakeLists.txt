find_package(PNG REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(hold_worker MODULE preload/hold_worker.cpp)

# Runs the real program in a project of its own. Tests in other folders use it too.
file(GLOB harness CONFIGURE_DEPENDS harness/*.cpp)
add_library(cli_harness STATIC ${harness})
target_link_libraries(cli_harness PUBLIC test_support smelt_texture GTest::gmock
                      PRIVATE mesa_decoder PNG::PNG nlohmann_json::nlohmann_json)
target_compile_options(cli_harness PRIVATE -O0)
add_dependencies(cli_harness smelt hold_worker)
set_property(SOURCE harness/locations.cpp PROPERTY COMPILE_DEFINITIONS
             SMELT_PATH="$<TARGET_FILE:smelt>"
             HOLD_WORKER_PATH="$<TARGET_FILE:hold_worker>"
             SOURCE_PATH="${PROJECT_SOURCE_DIR}")

smelt_test(cli cli_harness smelt_formats mesa_decoder PNG::PNG nlohmann_json::nlohmann_json)
