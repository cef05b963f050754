find_package(Threads REQUIRED)
find_package(SPIRV-Tools-opt REQUIRED)
find_package(SPIRV-Tools-link REQUIRED)
find_package(glslang REQUIRED)
foreach(part core glsl hlsl msl)
    find_package(spirv_cross_${part} REQUIRED)
endforeach()
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)

smelt_library(shader PUBLIC smelt_base
              PRIVATE glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits SPIRV-Tools-opt
                      spirv-cross-msl spirv-cross-hlsl spirv-cross-glsl spirv-cross-core PkgConfig::re2)
# glslang's headers must be read as they were when it was built.
target_compile_definitions(smelt_shader PRIVATE ENABLE_HLSL)
