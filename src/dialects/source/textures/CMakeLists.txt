smelt_library(source_textures PUBLIC smelt_engine PRIVATE smelt_source_text smelt_script smelt_texture)
smelt_source_digest(smelt_source_textures source_texture dialects/source/textures/* dialects/source/text/* texture/*
                    script/tool* script/tool/* base/*)
