find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)

smelt_test(gltf smelt_gltf smelt_exchange smelt_fbx smelt_mesh nlohmann_json::nlohmann_json OpenSSL::Crypto)

# The linker would take this file's unoptimised JSON code in place of the reader's own.
set_source_files_properties(gltf_file.cpp PROPERTIES COMPILE_OPTIONS -O2)

# ./dev installs gltf-validator.
target_compile_definitions(gltf_tests PRIVATE VALIDATOR_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/validate.mjs"
                                              NPM_FOLDER="${PROJECT_BINARY_DIR}/npm")
