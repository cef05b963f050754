find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
pkg_check_modules(assimp REQUIRED IMPORTED_TARGET assimp)

add_executable(fbx_bench fbx_bench.cpp)
target_link_libraries(fbx_bench PRIVATE smelt_fbx test_support PkgConfig::assimp)

add_executable(mesh_bench mesh_bench.cpp)
target_link_libraries(mesh_bench PRIVATE smelt_mesh smelt_gltf test_support)

add_executable(animation_bench animation_bench.cpp)
target_link_libraries(animation_bench PRIVATE smelt_animation smelt_model test_support)

add_executable(pack_bench pack_bench.cpp)
target_link_libraries(pack_bench PRIVATE smelt_pack test_support)

# Speeds are multiples of stb_dxt's, so it is built as it was for the floors and goals: by Clang 14, for AVX2.
# Other compilers make it a fifth to a third slower, which would flatter us.
find_program(YARDSTICK_COMPILER NAMES clang++-14 NO_CACHE)
if(NOT YARDSTICK_COMPILER)
    return()
endif()
set(flags -std=c++20 -O3 -fPIC -I${PROJECT_SOURCE_DIR}/src -isystem${stb_INCLUDE_DIRS})
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    list(APPEND flags -march=x86-64-v3)
endif()
set(yardstick ${CMAKE_CURRENT_SOURCE_DIR}/encoders_yardstick.cpp)
add_custom_command(OUTPUT yardstick.o DEPENDS ${yardstick} encoders_yardstick.hpp
                   COMMAND ${YARDSTICK_COMPILER} ${flags} -c ${yardstick} -o yardstick.o)

add_executable(encoder_bench encoders.cpp ${CMAKE_CURRENT_BINARY_DIR}/yardstick.o)
target_link_libraries(encoder_bench PRIVATE smelt_texture mesa_decoder fmt::fmt nlohmann_json::nlohmann_json PkgConfig::stb)

pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
add_executable(rdo_bench rdo.cpp ${CMAKE_CURRENT_BINARY_DIR}/yardstick.o)
target_link_libraries(rdo_bench PRIVATE smelt_texture mesa_decoder fmt::fmt PkgConfig::zstd)

# Never built; it gives the linter the file's flags.
add_library(yardstick_for_lint OBJECT EXCLUDE_FROM_ALL ${yardstick})
target_link_libraries(yardstick_for_lint PRIVATE smelt_codec PkgConfig::stb)
