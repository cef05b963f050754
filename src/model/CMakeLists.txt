find_package(glm REQUIRED)

smelt_library(scene PUBLIC smelt_base smelt_material glm::glm PRIVATE smelt_flat)

foreach(folder fbx gltf exchange dag mesh read)
    add_subdirectory(${folder})
endforeach()
