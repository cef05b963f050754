find_package(nlohmann_json REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)

add_library(agent_harness STATIC harness/agent.cpp)
target_link_libraries(agent_harness PUBLIC cli_harness PRIVATE PkgConfig::httplib nlohmann_json::nlohmann_json)
target_compile_options(agent_harness PRIVATE -O0)

smelt_test(agent agent_harness smelt_edit)
target_sources(agent_tests PRIVATE ../watch/listener.cpp)
