pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
smelt_test(codec smelt_codec mesa_decoder PkgConfig::zstd)
