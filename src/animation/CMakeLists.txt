pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)

smelt_library(animation FOLDERS adaptive file
              PUBLIC smelt_scene smelt_runtime_internals PRIVATE smelt_flat PkgConfig::deflate)
