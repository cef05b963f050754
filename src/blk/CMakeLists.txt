smelt_library(blk PUBLIC smelt_base)
