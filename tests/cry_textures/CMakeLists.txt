find_package(TIFF REQUIRED)

smelt_test(cry_textures smelt_cry_textures smelt_texture mesa_decoder TIFF::TIFF)
