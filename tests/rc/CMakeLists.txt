smelt_test(rc agent_harness smelt_cry_textures)
add_dependencies(rc_tests smelt-rc)
set_property(SOURCE harness.cpp PROPERTY COMPILE_DEFINITIONS RC_PATH="$<TARGET_FILE:smelt-rc>")
