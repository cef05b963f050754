find_package(nlohmann_json REQUIRED)

smelt_library(source_project PUBLIC smelt_project smelt_source_models smelt_source_textures nlohmann_json::nlohmann_json
              PRIVATE smelt_source_text)
smelt_source_digest(smelt_source_project source_material dialects/source/project/material.* dialects/source/project/vmt.*
                    dialects/source/models/gameinfo.* dialects/source/text/*)
