find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

smelt_library(cli FOLDERS generate PUBLIC smelt_agent
              PRIVATE smelt_model smelt_pack CLI11::CLI11 nlohmann_json::nlohmann_json)
set_source_files_properties(arguments.cpp PROPERTIES COMPILE_DEFINITIONS SMELT_VERSION="${PROJECT_VERSION}")

add_executable(smelt main.cpp)
target_link_libraries(smelt PRIVATE smelt_cli)
# The loader looks for every symbol in each library in turn, so the ones that define most of them go first.
target_link_options(smelt PRIVATE LINKER:--push-state,--no-as-needed,-lstdc++,-lm,-lc,--pop-state)
