find_package(nlohmann_json REQUIRED)

smelt_library(dagor_models PUBLIC smelt_engine PRIVATE smelt_compilers smelt_model smelt_mesh nlohmann_json::nlohmann_json)
smelt_source_digest(smelt_dagor_models dagor_model dialects/dagor/models/*)
