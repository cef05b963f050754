find_package(Python3 REQUIRED COMPONENTS Interpreter)

add_test(NAME saved_files COMMAND Python3::Interpreter -B -m unittest test_saved_files
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(saved_files PROPERTIES TIMEOUT 900
                     ENVIRONMENT "PYTHONUTF8=1;SMELT=$<TARGET_FILE:smelt>;SMELT_RC=$<TARGET_FILE:smelt-rc>")
