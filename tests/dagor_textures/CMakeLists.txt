find_package(PNG REQUIRED)

smelt_test(dagor_textures smelt_dagor_textures smelt_texture smelt_runtime mesa_decoder PNG::PNG)
