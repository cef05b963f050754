smelt_library(os PUBLIC smelt_base)
