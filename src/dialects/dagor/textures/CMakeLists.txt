smelt_library(dagor_textures PUBLIC smelt_engine PRIVATE smelt_texture)
smelt_source_digest(smelt_dagor_textures dagor_texture dialects/dagor/textures/* texture/* base/*)
