# The instrumented builds behind `./dev fuzz` and `./dev sanitize`. Included last, since it amends the targets.

# smelt_targets_under(VARIABLE FOLDERS...) lists what is compiled in the folders and below them.
function(smelt_targets_under variable)
    get_directory_property(folders SUBDIRECTORIES)
    list(JOIN ARGN "|" wanted)
    list(FILTER folders INCLUDE REGEX "^${PROJECT_SOURCE_DIR}/(${wanted})(/|$)")
    set(found)
    while(folders)
        list(POP_FRONT folders folder)
        get_directory_property(below DIRECTORY ${folder} SUBDIRECTORIES)
        get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
        list(APPEND folders ${below})
        foreach(target IN LISTS targets)
            get_target_property(type ${target} TYPE)
            if(NOT type MATCHES "^(INTERFACE_LIBRARY|UTILITY)$")
                list(APPEND found ${target})
            endif()
        endforeach()
    endwhile()
    set(${variable} ${found} PARENT_SCOPE)
endfunction()

# smelt_compile_alike(NAME OPTIONS options... HEADERS headers... TARGETS targets...) precompiles headers once for all.
function(smelt_compile_alike name)
    cmake_parse_arguments(ARG "" "" "OPTIONS;HEADERS;TARGETS" ${ARGN})
    list(TRANSFORM ARG_HEADERS REPLACE ".+" "<\\0>")
    file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
    add_library(${name} OBJECT ${PROJECT_BINARY_DIR}/${name}.cpp)
    target_precompile_headers(${name} PRIVATE ${ARG_HEADERS})
    foreach(target IN LISTS name ARG_TARGETS)
        target_compile_options(${target} PRIVATE ${ARG_OPTIONS})
    endforeach()
    foreach(target IN LISTS ARG_TARGETS)
        target_precompile_headers(${target} REUSE_FROM ${name})
    endforeach()
endfunction()

set(standard algorithm array chrono cmath filesystem functional map memory mutex numeric optional set span string
             unordered_map variant vector)
set_property(SOURCE src/os/memory.cpp TARGET_DIRECTORY smelt_os APPEND PROPERTY COMPILE_DEFINITIONS SMELT_SANITIZED)

if(SMELT_SANITIZE STREQUAL thread)
    # All of a program, since the linker may take any file's copy of a template that synchronises threads.
    smelt_targets_under(threaded src tests/agent tests/cli tests/engine tests/support)
    list(REMOVE_ITEM threaded smelt_codec hold_worker)
    smelt_compile_alike(thread_headers OPTIONS -O0 -g1 -fsanitize=thread -Wno-error=invalid-pch
                        HEADERS ${standard} TARGETS ${threaded})
    set_source_files_properties(src/base/parallel.cpp TARGET_DIRECTORY smelt_base PROPERTIES HEADER_FILE_ONLY ON)
    target_sources(smelt_base PRIVATE $<TARGET_OBJECTS:parallel_without_tbb>)
else()
    # Checking every pointer twice would double the time to compile. Only the runtime, which reads in place, gets that.
    set(fewer_checks -fno-sanitize=alignment,function,null,object-size,pointer-overflow,vptr)
    set(coverage -fsanitize-coverage=inline-8bit-counters,pc-table,trace-cmp)
    list(APPEND standard fmt/core.h)
    target_compile_options(smelt_runtime PRIVATE -O1 ${coverage})

    smelt_targets_under(busy src/animation src/audio src/blk src/model src/texture src/dialects/source/text
                        src/dialects/cryengine/models)
    smelt_compile_alike(optimised_headers OPTIONS -O1 ${fewer_checks} HEADERS ${standard} TARGETS ${busy})
    smelt_targets_under(others src)
    list(REMOVE_ITEM others ${busy})
    smelt_compile_alike(plain_headers OPTIONS ${fewer_checks} HEADERS ${standard} TARGETS ${others})

    # Plugins, and the library that tests preload, get into programs that have no sanitizer.
    smelt_targets_under(test_code tests examples bench)
    foreach(target IN LISTS test_code)
        get_target_property(type ${target} TYPE)
        if(type MATCHES "MODULE|SHARED")
            target_compile_options(${target} PRIVATE -fno-sanitize=all)
            target_link_options(${target} PRIVATE -fno-sanitize=all)
        endif()
    endforeach()

    # Only parsers tell the fuzzer where they have been: that would slow the rest down for nothing.
    foreach(parser blk cry_models cry_textures dag exchange fbx gltf remote scene source_models source_project
                   source_text texture)
        target_compile_options(smelt_${parser} PRIVATE ${coverage})
    endforeach()

    # Each SIMD kernel would take minutes to compile. They work on blocks of a fixed size.
    get_target_property(kernels smelt_codec SOURCES)
    list(FILTER kernels INCLUDE REGEX "/kernel")
    set_source_files_properties(${kernels} TARGET_DIRECTORY smelt_codec
                                PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize=all;-g0" SKIP_PRECOMPILE_HEADERS ON)
endif()
