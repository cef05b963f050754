find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)

smelt_library(cry_project PUBLIC smelt_edit smelt_cry_textures smelt_cry_models PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml)
smelt_source_digest(smelt_cry_project cry_project dialects/cryengine/project/descriptor* dialects/cryengine/project/types*
                    dialects/cryengine/models/xml*)
