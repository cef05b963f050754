# A game's project, which gets the runtime in the way that WAY names.
cmake_minimum_required(VERSION 3.16)
project(Consumer LANGUAGES C)

if(WAY STREQUAL add_subdirectory)
    add_subdirectory(${SMELT}/runtime runtime)
elseif(WAY STREQUAL FetchContent)
    include(FetchContent)
    FetchContent_Declare(smelt SOURCE_DIR ${SMELT} SOURCE_SUBDIR runtime)
    FetchContent_MakeAvailable(smelt)
else()
    find_package(SmeltRuntime REQUIRED)
endif()

add_executable(page page.c)
target_compile_options(page PRIVATE -std=c99 -pedantic -Wall -Wextra -Werror)
target_link_libraries(page PRIVATE Smelt::runtime)
