find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
find_package(TIFF 4.5 REQUIRED)
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(exr REQUIRED IMPORTED_TARGET OpenEXR)
pkg_check_modules(webp REQUIRED IMPORTED_TARGET libwebp)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

smelt_library(texture FOLDERS container cube filter process read
              PUBLIC smelt_codec
              PRIVATE smelt_os JPEG::JPEG PNG::PNG TIFF::TIFF PkgConfig::deflate PkgConfig::exr PkgConfig::webp PkgConfig::zstd)
