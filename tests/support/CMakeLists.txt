add_library(test_support STATIC files.cpp psnr.cpp seeds.cpp)
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_support PUBLIC smelt_base)

# Decodes textures with an implementation that isn't ours.
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)
add_library(mesa_decoder STATIC mesa.cpp)
target_link_libraries(mesa_decoder PUBLIC test_support smelt_codec PRIVATE OpenGL::OpenGL OpenGL::EGL)
