find_package(Python3 REQUIRED COMPONENTS Interpreter)

add_library(fuzz_targets OBJECT targets.cpp live.cpp ../runtime/programs/seal.cpp ../runtime/programs/use.c)
target_link_libraries(fuzz_targets PUBLIC test_support smelt_blk smelt_cry_models smelt_cry_textures smelt_model
                                          smelt_remote smelt_runtime_internals smelt_source_project smelt_texture)
target_compile_options(fuzz_targets PRIVATE -O0)

# Only Clang can link the fuzzer, but every build compiles it.
add_library(fuzz_entry OBJECT fuzzer.cpp)
target_link_libraries(fuzz_entry PRIVATE test_support)
if(SMELT_SANITIZE STREQUAL address)
    add_executable(smelt-fuzz)
    target_link_libraries(smelt-fuzz PRIVATE fuzz_entry fuzz_targets -fsanitize=fuzzer)
endif()

set(seeds ${PROJECT_BINARY_DIR}/seeds)
add_executable(fuzz_tests replay_test.cpp)
target_link_libraries(fuzz_tests PRIVATE fuzz_targets GTest::gtest_main)
target_compile_options(fuzz_tests PRIVATE -O0)
target_compile_definitions(fuzz_tests PRIVATE SEEDS_PATH="${seeds}")
set_target_properties(fuzz_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

add_test(NAME Fuzz.SeedsAreGathered COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/gather_seeds.py
                                            ${PROJECT_BINARY_DIR})
set_tests_properties(Fuzz.SeedsAreGathered PROPERTIES FIXTURES_SETUP seeds TIMEOUT 300)
gtest_discover_tests(fuzz_tests DISCOVERY_MODE PRE_TEST PROPERTIES FIXTURES_REQUIRED seeds TIMEOUT 300)
