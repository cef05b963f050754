smelt_test(dagor_models cli_harness smelt_dagor_models smelt_model smelt_mesh smelt_formats)
target_sources(dagor_models_tests PRIVATE ../runtime/picture.cpp ../runtime/programs.cpp)
add_dependencies(dagor_models_tests smelt-game)
set_property(SOURCE ../runtime/programs.cpp PROPERTY COMPILE_DEFINITIONS
             BIN_PATH="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" CMAKE_PATH="${CMAKE_COMMAND}")
