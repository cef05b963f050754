add_library(test_support STATIC files.cpp psnr.cpp seeds.cpp)
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_support PUBLIC smelt_base)

add_library(parallel_without_tbb OBJECT parallel_without_tbb.cpp)
target_include_directories(parallel_without_tbb PRIVATE ${PROJECT_SOURCE_DIR}/src)

# Decodes textures with an implementation that isn't ours.
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)
add_library(mesa_decoder STATIC mesa.cpp)
target_link_libraries(mesa_decoder PUBLIC test_support smelt_codec PRIVATE OpenGL::OpenGL OpenGL::EGL)
