find_package(nlohmann_json REQUIRED)

smelt_library(dagor_textures PUBLIC smelt_engine nlohmann_json::nlohmann_json PRIVATE smelt_texture smelt_pack)
smelt_source_digest(smelt_dagor_textures dagor_texture dialects/dagor/textures/* texture/* base/*
                    ../runtime/include/smelt_dagor.h ../runtime/src/dagor* ../runtime/src/dds_header*
                    ../runtime/src/texture_formats* ../runtime/src/texture_layout*)
