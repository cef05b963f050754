pkg_check_modules(hwy REQUIRED IMPORTED_TARGET libhwy)

smelt_library(codec PUBLIC smelt_base PRIVATE PkgConfig::hwy)
