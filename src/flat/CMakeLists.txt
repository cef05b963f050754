smelt_library(flat PUBLIC smelt_base smelt_formats)
