find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)

smelt_library(cry_models FOLDERS chunks geometry animation
              PUBLIC smelt_engine nlohmann_json::nlohmann_json
              PRIVATE smelt_model smelt_mesh smelt_animation pugixml::pugixml PkgConfig::deflate)
smelt_source_digest(smelt_cry_models cry_model dialects/cryengine/models/* model/* material/* animation/* base/*)
smelt_source_digest(smelt_cry_models cry_animation dialects/cryengine/models/* animation/* model/math* model/scene* model/skeleton*
                    base/* ../runtime/src/clip*)
