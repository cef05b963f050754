find_package(OpenSSL REQUIRED COMPONENTS Crypto)
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)

smelt_library(fbx PUBLIC smelt_scene PRIVATE OpenSSL::Crypto PkgConfig::deflate)
