pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)

smelt_test(fbx smelt_fbx PkgConfig::deflate)
