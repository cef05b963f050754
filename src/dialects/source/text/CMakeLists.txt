smelt_library(source_text PUBLIC smelt_base)
