# A sample game and viewer. It builds alone too: cmake -S examples/game -B build/game
cmake_minimum_required(VERSION 3.16)
project(SmeltGame LANGUAGES C CXX)

if(NOT TARGET Smelt::runtime)
    add_subdirectory(../../runtime runtime)
endif()
find_package(SDL2 REQUIRED)
find_package(glm REQUIRED)

# A project with no shaders of these names is drawn with the demo's.
foreach(stage vert frag)
    set(shader ${CMAKE_CURRENT_SOURCE_DIR}/../crates/content/shaders/lit.${stage})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shader})
    file(READ ${shader} ${stage})
endforeach()
configure_file(built_in_shaders.inc.in built_in_shaders.inc @ONLY)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(smelt-game ${sources})
target_compile_features(smelt-game PRIVATE cxx_std_20)
target_include_directories(smelt-game PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(smelt-game PRIVATE Smelt::runtime SDL2::SDL2 glm::glm)
