smelt_library(project PUBLIC smelt_engine smelt_script)

# The built-in rules and presets are a TOML file like anybody's, compiled in as a string.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS built_in.toml)
file(READ built_in.toml text)
file(CONFIGURE OUTPUT built_in_toml.inc CONTENT "R\"toml(@text@)toml\"\n" @ONLY)
target_include_directories(smelt_project PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
