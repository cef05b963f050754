find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

add_executable(encoder_bench encoders.cpp encoders_yardstick.cpp)
target_link_libraries(encoder_bench PRIVATE smelt_codec mesa_decoder fmt::fmt nlohmann_json::nlohmann_json PkgConfig::stb)

# The yardstick gets the flags that the peers were measured with; a distribution's own build of it is slower.
set(yardstick_flags -O3)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    list(APPEND yardstick_flags -march=x86-64-v3)
endif()
set_source_files_properties(encoders_yardstick.cpp PROPERTIES COMPILE_OPTIONS "${yardstick_flags}")
