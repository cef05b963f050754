smelt_library(shader PUBLIC smelt_base)
