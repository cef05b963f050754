find_package(GTest REQUIRED)
include(GoogleTest)

# smelt_test(NAME LIBRARIES...) makes the executable NAME_tests from the current folder's sources.
function(smelt_test name)
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    add_executable(${name}_tests ${sources})
    target_link_libraries(${name}_tests PRIVATE ${ARGN} test_support GTest::gmock_main)
    # Tests spend their time in the code under test, and compile twice as fast unoptimised.
    target_compile_options(${name}_tests PRIVATE -O0)
    set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300)
endfunction()

foreach(folder support base os codec texture engine project cli audio shader lua tools plugins watch
               model fbx gltf exchange mesh import animation agent runtime cry_textures cry_models source_textures
               install blk dagor dagor_models dagor_textures rc source remote fuzz limits reliability saved_files)
    add_subdirectory(${folder})
endforeach()

add_test(NAME browser COMMAND npm test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/web)
set_tests_properties(browser PROPERTIES ENVIRONMENT SMELT=$<TARGET_FILE:smelt> TIMEOUT 900 RUN_SERIAL ON)
