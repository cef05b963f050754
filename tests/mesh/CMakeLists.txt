find_package(nlohmann_json REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)

smelt_test(mesh smelt_mesh smelt_gltf nlohmann_json::nlohmann_json OpenGL::OpenGL OpenGL::EGL)
# The rest of the compilers take minutes to build, and this file needs none of them.
target_sources(mesh_tests PRIVATE ${PROJECT_SOURCE_DIR}/src/compilers/mesh_dump.cpp)
