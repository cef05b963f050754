smelt_library(dag PUBLIC smelt_scene PRIVATE smelt_blk smelt_exchange)
