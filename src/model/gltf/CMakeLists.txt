find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
pkg_check_modules(tinygltf REQUIRED IMPORTED_TARGET tinygltf)

smelt_library(gltf PUBLIC smelt_scene
              PRIVATE PkgConfig::tinygltf meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json OpenSSL::Crypto)
set_source_files_properties(importer.cpp PROPERTIES COMPILE_DEFINITIONS TINYGLTF_VERSION="${tinygltf_VERSION}")
