find_package(meshoptimizer REQUIRED)
find_package(pugixml REQUIRED)

smelt_library(exchange FOLDERS collada PUBLIC smelt_scene PRIVATE meshoptimizer::meshoptimizer pugixml::pugixml)
