find_package(Python3 REQUIRED COMPONENTS Interpreter)

foreach(suite local_cache team_cache farm)
    add_test(NAME remote.${suite} COMMAND Python3::Interpreter -B -m unittest test_${suite}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(remote.${suite} PROPERTIES TIMEOUT 900
                         ENVIRONMENT "SMELT=$<TARGET_FILE:smelt>;NGINX=${PROJECT_BINARY_DIR}/nginx/usr/sbin/nginx")
endforeach()
