# Debian's, since python3-jsonschema is installed for that one.
find_program(system_python python3 HINTS /usr/bin REQUIRED)

set(suites schemas shells)
# The others pack this build, and make it again from ccache.
if(PROJECT_BINARY_DIR STREQUAL ${PROJECT_SOURCE_DIR}/build/release)
    list(APPEND suites packages clone)
endif()
foreach(suite ${suites})
    add_test(NAME install.${suite} COMMAND ${system_python} -B -m unittest test_${suite}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(install.${suite} PROPERTIES TIMEOUT 3600 ENVIRONMENT SMELT=$<TARGET_FILE:smelt>)
endforeach()
