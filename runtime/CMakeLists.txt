add_library(smelt_formats INTERFACE)
target_include_directories(smelt_formats INTERFACE include)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
add_library(smelt_runtime STATIC ${sources})
target_link_libraries(smelt_runtime PUBLIC smelt_formats)
target_compile_options(smelt_runtime PRIVATE -fno-exceptions -fno-rtti)

# For the writers of its formats, which share its private headers.
add_library(smelt_runtime_internals INTERFACE)
target_include_directories(smelt_runtime_internals INTERFACE ..)
target_link_libraries(smelt_runtime_internals INTERFACE smelt_runtime)
