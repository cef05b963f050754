pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

smelt_library(pack PUBLIC smelt_project smelt_runtime_internals PRIVATE smelt_flat PkgConfig::zstd)
