find_package(PNG REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(hold_worker MODULE preload/hold_worker.cpp)

smelt_test(cli smelt_texture mesa_decoder PNG::PNG nlohmann_json::nlohmann_json)
add_dependencies(cli_tests smelt hold_worker)
set_property(SOURCE locations.cpp PROPERTY COMPILE_DEFINITIONS
             SMELT_PATH="$<TARGET_FILE:smelt>"
             HOLD_WORKER_PATH="$<TARGET_FILE:hold_worker>"
             DOCS_PATH="${PROJECT_SOURCE_DIR}/docs")
