find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
find_package(TIFF 4.5 REQUIRED)
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)

smelt_library(texture FOLDERS container filter read
              PUBLIC smelt_codec
              PRIVATE JPEG::JPEG PNG::PNG TIFF::TIFF PkgConfig::deflate)
