# find_package(Smelt [COMPONENTS runtime]) gives:
#
#   Smelt::smelt        the program
#   Smelt::plugin       the header for plugins
#   Smelt::runtime      the library that games link, if the libraries that it needs are found
#   smelt_add_assets()  see SmeltAssets.cmake
include(${CMAKE_CURRENT_LIST_DIR}/SmeltTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/SmeltAssets.cmake)

# Plugins and assets need none of the runtime's libraries, so their absence is an error only on request.
if(CMAKE_CROSSCOMPILING)
    set(SMELT_RUNTIME_PROBLEM "The installed runtime is for this machine: build Smelt's runtime/ folder with the game")
elseif(NOT TARGET Smelt::runtime)
    include(${CMAKE_CURRENT_LIST_DIR}/../SmeltRuntime/SmeltRuntimeConfig.cmake)
endif()
if(TARGET Smelt::runtime)
    set(Smelt_runtime_FOUND TRUE)
elseif(Smelt_FIND_REQUIRED_runtime)
    set(Smelt_FOUND FALSE)
    set(Smelt_NOT_FOUND_MESSAGE "${SMELT_RUNTIME_PROBLEM}")
elseif(NOT Smelt_FIND_QUIETLY)
    message(STATUS "There is no Smelt::runtime. ${SMELT_RUNTIME_PROBLEM}")
endif()
