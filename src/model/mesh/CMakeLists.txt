find_package(meshoptimizer REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

smelt_library(mesh PUBLIC smelt_scene smelt_flat PRIVATE smelt_runtime_internals meshoptimizer::meshoptimizer PkgConfig::zstd)
