find_package(nlohmann_json REQUIRED)

smelt_library(front PUBLIC smelt_remote smelt_cry_project smelt_source_project nlohmann_json::nlohmann_json
              PRIVATE smelt_dagor_models smelt_dagor_project smelt_dagor_textures smelt_pack smelt_texture)
