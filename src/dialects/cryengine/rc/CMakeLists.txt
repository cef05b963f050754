find_package(pugixml REQUIRED)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)

smelt_library(rc PRIVATE smelt_agent PkgConfig::re2 pugixml::pugixml)
set_source_files_properties(program.cpp PROPERTIES COMPILE_DEFINITIONS SMELT_VERSION="${PROJECT_VERSION}")

add_executable(smelt-rc main.cpp)
target_link_libraries(smelt-rc PRIVATE smelt_rc)
# As for smelt, whose comment says why.
target_link_options(smelt-rc PRIVATE LINKER:--push-state,--no-as-needed,-lstdc++,-lm,-lc,--pop-state)
