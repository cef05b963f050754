smelt_library(model PUBLIC smelt_scene PRIVATE smelt_fbx smelt_gltf smelt_exchange smelt_dag)
