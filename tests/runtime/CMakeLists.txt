find_package(nlohmann_json REQUIRED)
find_package(meshoptimizer REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

# The runtime again under the sanitizers, with a C program that damages files in every way.
file(GLOB runtime_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/runtime/src/*.cpp)
add_executable(damage programs/damage.c programs/seal.cpp programs/use.c ${runtime_sources})
target_include_directories(damage PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(damage PRIVATE smelt_formats PkgConfig::zstd meshoptimizer::meshoptimizer)
target_compile_options(damage PRIVATE -O1 -fsanitize=address,undefined -fno-sanitize-recover=all
                       $<$<COMPILE_LANGUAGE:C>:-std=c99 -pedantic>)
target_link_options(damage PRIVATE -fsanitize=address,undefined)

add_executable(play programs/play.c)
target_link_libraries(play PRIVATE smelt_runtime)

smelt_test(runtime agent_harness animation_support smelt_pack smelt_dagor_textures PkgConfig::zstd smelt_gltf mesa_decoder nlohmann_json::nlohmann_json)
add_dependencies(runtime_tests damage play smelt-game)
set_property(SOURCE programs.cpp PROPERTY COMPILE_DEFINITIONS
             BIN_PATH="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" CMAKE_PATH="${CMAKE_COMMAND}")
