find_path(protozero_folder protozero/pbf_reader.hpp REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)

smelt_library(remote FOLDERS storage farm PUBLIC smelt_engine PRIVATE PkgConfig::httplib)
target_include_directories(smelt_remote SYSTEM PRIVATE ${protozero_folder})
set_source_files_properties(grpc_link.cpp PROPERTIES COMPILE_DEFINITIONS SMELT_VERSION="${PROJECT_VERSION}")

# gRPC takes long to load, so it has a program of its own, which is built only where the library is installed.
pkg_check_modules(grpc QUIET IMPORTED_TARGET grpc++)
if(grpc_FOUND)
    add_executable(smelt-grpc relay/main.cpp)
    target_link_libraries(smelt-grpc PRIVATE smelt_os PkgConfig::grpc)
endif()
