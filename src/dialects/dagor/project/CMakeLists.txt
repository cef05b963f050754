smelt_library(dagor_project PUBLIC smelt_project smelt_blk)
smelt_source_digest(smelt_dagor_project dagor_project dialects/dagor/project/types*)
