add_library(fake_compiler STATIC fake/script.cpp)
target_link_libraries(fake_compiler PUBLIC smelt_engine)

add_executable(fake_worker fake/worker.cpp)
target_link_libraries(fake_worker PRIVATE fake_compiler)
set_target_properties(fake_worker PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

smelt_test(engine fake_compiler)
add_dependencies(engine_tests fake_worker)
