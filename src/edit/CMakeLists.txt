smelt_library(edit PUBLIC smelt_project smelt_compilers)
