find_package(nlohmann_json REQUIRED)

smelt_library(compilers PUBLIC smelt_engine
              PRIVATE smelt_material smelt_model smelt_mesh smelt_animation smelt_shader smelt_texture smelt_audio
                      nlohmann_json::nlohmann_json)
smelt_source_digest(smelt_compilers copy compilers/copy.*)
smelt_source_digest(smelt_compilers texture compilers/texture* texture/* base/*)
smelt_source_digest(smelt_compilers shader compilers/shader* shader/* base/*)
smelt_source_digest(smelt_compilers sound compilers/sound* audio/* base/*)
smelt_source_digest(smelt_compilers material compilers/material* material/* flat/* base/* ../runtime/include/smelt_formats.h)
smelt_source_digest(smelt_compilers model compilers/model* compilers/animation_options* animation/casting* animation/take*
                    model/* blk/* material/* flat/* base/* ../runtime/include/smelt_formats.h)
smelt_source_digest(smelt_compilers animation compilers/animation* animation/* model/math* model/pose* model/scene* model/skeleton*
                    flat/* base/* ../runtime/include/smelt_formats.h ../runtime/src/*)
