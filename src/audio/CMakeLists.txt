smelt_library(audio PUBLIC smelt_base)
