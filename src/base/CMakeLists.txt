find_package(fmt REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(TBB REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)

smelt_library(base PUBLIC fmt::fmt PRIVATE OpenSSL::Crypto TBB::tbb PkgConfig::re2 PkgConfig::utf8proc
                                            tomlplusplus::tomlplusplus)
