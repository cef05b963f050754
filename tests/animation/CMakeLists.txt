find_package(nlohmann_json REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

# The check of the bound plays whole corpora, so it is optimised.
add_library(animation_support STATIC support/motions.cpp)
target_link_libraries(animation_support PUBLIC smelt_animation test_support)

smelt_test(animation animation_support cli_harness smelt_model smelt_gltf nlohmann_json::nlohmann_json PkgConfig::zstd)
