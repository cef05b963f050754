cmake_minimum_required(VERSION 3.25)
project(Smelt VERSION 0.1.0 DESCRIPTION "A game asset pipeline" LANGUAGES C CXX)

option(SMELT_WERROR "Treat compiler warnings as errors" OFF)
option(SMELT_DEVELOPER "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
set(SMELT_SANITIZE "" CACHE STRING "Set by the presets address and thread")

include(cmake/toolchain.cmake)
include(cmake/targets.cmake)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME smelt)

add_subdirectory(runtime)
add_library(smelt_formats INTERFACE)
target_include_directories(smelt_formats INTERFACE runtime/include)
# For the writers of the runtime's formats, which share its private headers.
add_library(smelt_runtime_internals INTERFACE)
target_include_directories(smelt_runtime_internals INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(smelt_runtime_internals INTERFACE smelt_runtime)

# Each folder uses only those before it.
foreach(folder base os flat texture/codec texture audio shader material blk model animation
               engine remote compilers script project pack edit
               dialects/cryengine/textures dialects/cryengine/models dialects/cryengine/project
               dialects/dagor/textures dialects/dagor/models dialects/dagor/project
               dialects/source/text dialects/source/textures
               dialects/source/models dialects/source/project
               front agent cli dialects/cryengine/rc)
    add_subdirectory(src/${folder})
endforeach()
include(cmake/install.cmake)

if(SMELT_DEVELOPER)
    enable_testing()
    add_subdirectory(examples/game)
    add_subdirectory(tests)
    add_subdirectory(bench)
endif()
if(SMELT_SANITIZE)
    include(cmake/sanitizers.cmake)
endif()
