# A project of its own, which needs only an installed Smelt:
#     cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build && smelt build
cmake_minimum_required(VERSION 3.16)
project(StudioPlugin LANGUAGES C)

find_package(Smelt 0.1 REQUIRED)

add_library(studio MODULE plugin.c boxes.c qoi.c strings.c)
target_link_libraries(studio PRIVATE Smelt::plugin)
set_target_properties(studio PROPERTIES PREFIX "" C_STANDARD 99 C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden)

add_executable(translate translate.c)
