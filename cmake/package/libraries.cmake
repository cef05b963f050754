# Run by CPack on the staged files. The tarball gets its shared libraries, and each package the licence notices of
# the libraries that are in it. Those come from dpkg, so packages are made on Debian or its kin.
cmake_minimum_required(VERSION 3.25)

# Headers and static libraries, whose code is inside the programs.
set(compiled_in glslang-dev libcli11-dev libglm-dev libhwy-dev libprotozero-dev libspirv-cross-c-shared-dev
                nlohmann-json3-dev spirv-cross spirv-headers spirv-tools)

# Every system has these, and a plugin built there needs that system's own.
set(from_the_system "^(ld-linux.*|lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\\+\\+))\\.so")

function(output_of variable)
    execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    set(${variable} "${output}" PARENT_SCOPE)
endfunction()

# Copies the libraries that the programs under PREFIX load, and sets VARIABLE to the packages that they came from.
function(bring_libraries prefix variable)
    find_program(patchelf patchelf REQUIRED)
    file(GLOB programs "${prefix}/bin/*")
    file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${programs} RESOLVED_DEPENDENCIES_VAR libraries
         PRE_EXCLUDE_REGEXES "${from_the_system}")
    file(MAKE_DIRECTORY "${prefix}/lib/smelt")
    foreach(library IN LISTS libraries)
        cmake_path(GET library FILENAME name)
        file(REAL_PATH "${library}" real)
        file(COPY_FILE "${real}" "${prefix}/lib/smelt/${name}")
        # dpkg may know /usr/lib as /lib.
        string(REGEX REPLACE "^(/usr)?/" "*/" pattern "${real}")
        list(APPEND patterns "${pattern}")
    endforeach()
    # Unlike RUNPATH, RPATH serves the libraries' own needs too, so they stay as they are.
    foreach(program IN LISTS programs)
        output_of(ignored ${patchelf} --force-rpath --set-rpath "$ORIGIN/../lib/smelt" "${program}")
    endforeach()
    output_of(owners dpkg-query --search ${patterns})
    string(REGEX REPLACE ":[^\n]*\n?" ";" owners "${owners}")
    set(${variable} ${owners} PARENT_SCOPE)
endfunction()

function(add_notices prefix packages)
    set(folder "${prefix}/share/doc/smelt/licenses")
    list(REMOVE_DUPLICATES packages)
    foreach(package IN LISTS packages)
        file(COPY_FILE /usr/share/doc/${package}/copyright "${folder}/${package}")
    endforeach()
    output_of(origins dpkg-query --show [[--showformat=${Package}: ${source:Package} ${source:Version}\n]] ${packages})
    file(WRITE "${folder}/SOURCES" "Each package, with the Debian source package that it was built from:\n\n${origins}\n")
endfunction()

if(CPACK_GENERATOR STREQUAL "DEB")
    add_notices("${CPACK_TEMPORARY_DIRECTORY}/smelt/usr" "${compiled_in}")
else()
    bring_libraries("${CPACK_TEMPORARY_DIRECTORY}" brought)
    add_notices("${CPACK_TEMPORARY_DIRECTORY}" "${compiled_in};${brought}")
    # The notices refer to these for the full texts.
    file(COPY /usr/share/common-licenses DESTINATION "${CPACK_TEMPORARY_DIRECTORY}/share/doc/smelt/licenses")
endif()
