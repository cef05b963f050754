# The library that games link. It builds alone, by add_subdirectory or FetchContent, and installs as SmeltRuntime.
cmake_minimum_required(VERSION 3.16)
project(SmeltRuntime VERSION 0.1.0 LANGUAGES C CXX)

option(SMELT_RUNTIME_MESHOPTIMIZER "Decode compressed meshes, which needs meshoptimizer" ON)
option(SMELT_RUNTIME_SIMD "Use SSE2 or NEON where the target has them" ON)

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
include(cmake/dependencies.cmake)
if(SMELT_RUNTIME_PROBLEM)
    message(FATAL_ERROR "${SMELT_RUNTIME_PROBLEM}")
endif()

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
add_library(smelt_runtime STATIC ${sources})
if(NOT TARGET Smelt::runtime) # find_package(Smelt) may have offered the installed one.
    add_library(Smelt::runtime ALIAS smelt_runtime)
endif()
set_target_properties(smelt_runtime PROPERTIES EXPORT_NAME runtime POSITION_INDEPENDENT_CODE ON)
target_compile_features(smelt_runtime PRIVATE cxx_std_17)
target_include_directories(smelt_runtime PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                                $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(smelt_runtime PRIVATE Smelt::zstd $<$<PLATFORM_ID:Windows>:ws2_32>)
if(SMELT_RUNTIME_MESHOPTIMIZER)
    target_link_libraries(smelt_runtime PRIVATE Smelt::meshoptimizer)
else()
    target_compile_definitions(smelt_runtime PRIVATE SMELT_NO_MESHOPTIMIZER)
endif()
if(NOT SMELT_RUNTIME_SIMD)
    target_compile_definitions(smelt_runtime PRIVATE SMELT_NO_SIMD)
endif()
if(NOT MSVC)
    # It needs no C++ library. The bound on a clip's error is for arithmetic that is done as it is written.
    target_compile_options(smelt_runtime PRIVATE -fno-exceptions -fno-rtti -fno-fast-math -ffp-contract=off -fno-math-errno)
    target_link_libraries(smelt_runtime PRIVATE $<$<PLATFORM_ID:Linux,Android>:m>)
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/SmeltRuntime)
configure_file(cmake/SmeltRuntimeConfig.cmake.in SmeltRuntimeConfig.cmake @ONLY)
write_basic_package_version_file(SmeltRuntimeConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(TARGETS smelt_runtime EXPORT SmeltRuntime)
install(DIRECTORY include/ TYPE INCLUDE)
install(EXPORT SmeltRuntime NAMESPACE Smelt:: FILE SmeltRuntimeTargets.cmake DESTINATION ${package_folder})
install(FILES cmake/dependencies.cmake ${PROJECT_BINARY_DIR}/SmeltRuntimeConfig.cmake
              ${PROJECT_BINARY_DIR}/SmeltRuntimeConfigVersion.cmake DESTINATION ${package_folder})
