find_package(meshoptimizer REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

smelt_library(mesh PUBLIC smelt_scene smelt_flat PRIVATE meshoptimizer::meshoptimizer PkgConfig::zstd)
