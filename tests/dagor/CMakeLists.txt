smelt_test(dagor agent_harness)
add_dependencies(dagor_tests sample_probe)
set_property(SOURCE classes_test.cpp PROPERTY COMPILE_DEFINITIONS PROBE_PATH="$<TARGET_FILE:sample_probe>")
