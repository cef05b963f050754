# For the install script: writes what `PROGRAM generate WHAT` prints to FILE under the prefix.
function(smelt_generate program what file)
    if(NOT IS_ABSOLUTE "${file}")
        get_filename_component(file "${CMAKE_INSTALL_PREFIX}/${file}" ABSOLUTE)
    endif()
    get_filename_component(folder "${file}" DIRECTORY)
    set(path "$ENV{DESTDIR}${file}")
    get_filename_component(path "${path}" ABSOLUTE)
    if(file MATCHES "\\.gz$")
        set(compress COMMAND gzip -9n)
    endif()
    message(STATUS "Generating: ${path}")
    file(INSTALL DESTINATION "${folder}" TYPE DIRECTORY MESSAGE_NEVER FILES "")
    # Inside a project, a schema would take in that project's plugins.
    execute_process(COMMAND "${program}" generate ${what} ${compress} OUTPUT_FILE "${path}" WORKING_DIRECTORY /
                    COMMAND_ERROR_IS_FATAL ANY)
    file(CHMOD "${path}" PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
    set(CMAKE_INSTALL_MANIFEST_FILES ${CMAKE_INSTALL_MANIFEST_FILES} "${file}" PARENT_SCOPE)
endfunction()
