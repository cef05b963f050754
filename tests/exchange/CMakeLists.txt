# Assimp is the second opinion on files that it reads well.
find_package(assimp REQUIRED)

smelt_test(exchange smelt_exchange smelt_fbx smelt_gltf assimp::assimp)
