find_package(OpenGL REQUIRED COMPONENTS OpenGL)
find_package(nlohmann_json REQUIRED)

smelt_test(shader smelt_compilers cli_harness mesa_decoder OpenGL::OpenGL nlohmann_json::nlohmann_json)
