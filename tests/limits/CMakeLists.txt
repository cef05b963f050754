find_package(Python3 REQUIRED COMPONENTS Interpreter)

add_test(NAME limits COMMAND Python3::Interpreter -B -m unittest test_limits WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(limits PROPERTIES TIMEOUT 300 ENVIRONMENT SMELT=$<TARGET_FILE:smelt>)
