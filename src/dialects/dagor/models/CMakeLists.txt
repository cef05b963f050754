smelt_library(dagor_models PUBLIC smelt_engine PRIVATE smelt_compilers smelt_model smelt_mesh)
smelt_source_digest(smelt_dagor_models dagor_model dialects/dagor/models/* compilers/model* model/* blk/* material/*
                    flat/* base/* ../runtime/include/smelt_formats.h)
