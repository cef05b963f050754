find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
find_package(TIFF REQUIRED)
find_package(ZLIB REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(exr REQUIRED IMPORTED_TARGET OpenEXR)
pkg_check_modules(webp REQUIRED IMPORTED_TARGET libwebp)

smelt_test(texture smelt_compilers smelt_texture mesa_decoder
           JPEG::JPEG PNG::PNG TIFF::TIFF ZLIB::ZLIB nlohmann_json::nlohmann_json PkgConfig::exr PkgConfig::webp)

add_subdirectory(other_readers)
