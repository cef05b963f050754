find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
pkg_check_modules(lua REQUIRED IMPORTED_TARGET lua5.4-c++)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)

smelt_library(script FOLDERS lua plugin tool PUBLIC smelt_engine
              PRIVATE PkgConfig::lua PkgConfig::re2 nlohmann_json::nlohmann_json pugixml::pugixml ${CMAKE_DL_LIBS})
target_include_directories(smelt_script PRIVATE ${PROJECT_SOURCE_DIR}/include)
smelt_source_digest(smelt_script command script/tool* script/command.* script/tool/* base/*)
smelt_source_digest(smelt_script plugin script/plugins.* script/plugin/* base/*)
smelt_source_digest(smelt_script script script/script.* script/lua/* script/tool* script/tool/* engine/inline_run.* base/*)
