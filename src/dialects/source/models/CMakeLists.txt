smelt_library(source_models PUBLIC smelt_engine PRIVATE smelt_source_text smelt_script)
smelt_source_digest(smelt_source_models source_model dialects/source/models/* dialects/source/text/* script/tool/*)
