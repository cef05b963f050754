find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
find_package(TIFF REQUIRED)
find_package(ZLIB REQUIRED)
find_package(nlohmann_json REQUIRED)

smelt_test(texture smelt_compilers smelt_texture mesa_decoder
           JPEG::JPEG PNG::PNG TIFF::TIFF ZLIB::ZLIB nlohmann_json::nlohmann_json)
