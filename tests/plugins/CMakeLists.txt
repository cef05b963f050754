set(samples ${CMAKE_CURRENT_BINARY_DIR}/samples)
set(example ${PROJECT_SOURCE_DIR}/examples/plugin)

smelt_test(plugins cli_harness)
set_property(SOURCE locations.cpp PROPERTY COMPILE_DEFINITIONS
             SAMPLES_PATH="${samples}" BUILD_PATH="${PROJECT_BINARY_DIR}" CMAKE_PATH="${CMAKE_COMMAND}")

# sample_plugin(NAME SOURCES...) makes samples/NAME.so.
function(sample_plugin name)
    add_library(sample_${name} SHARED ${ARGN})
    target_link_libraries(sample_${name} PRIVATE smelt_plugin_header)
    target_compile_options(sample_${name} PRIVATE -O0)
    set_target_properties(sample_${name} PROPERTIES OUTPUT_NAME ${name} PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${samples}
                          BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN)
    add_dependencies(plugins_tests sample_${name})
endfunction()

sample_plugin(probe samples/probe.cpp)
sample_plugin(faulty samples/faulty.c)
sample_plugin(helper samples/helper.c)
sample_plugin(dependent samples/dependent.c)
target_link_libraries(sample_dependent PRIVATE sample_helper)
sample_plugin(studio ${example}/plugin.c ${example}/boxes.c ${example}/qoi.c ${example}/strings.c)
