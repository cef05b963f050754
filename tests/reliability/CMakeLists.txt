find_package(Python3 REQUIRED COMPONENTS Interpreter)

foreach(suite histories faults findings)
    add_test(NAME reliability.${suite} COMMAND Python3::Interpreter -B -m unittest test_${suite}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(reliability.${suite} PROPERTIES TIMEOUT 900 ENVIRONMENT SMELT=$<TARGET_FILE:smelt>)
endforeach()
