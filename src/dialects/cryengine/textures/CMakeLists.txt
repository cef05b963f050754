find_package(nlohmann_json REQUIRED)

smelt_library(cry_textures PUBLIC smelt_engine nlohmann_json::nlohmann_json PRIVATE smelt_texture)
smelt_source_digest(smelt_cry_textures cry_texture dialects/cryengine/textures/* texture/* base/*)
