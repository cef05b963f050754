#include "compilers/built_in.hpp"

#include "compilers/animation.hpp"
#include "compilers/copy.hpp"
#include "compilers/material.hpp"
#include "compilers/model.hpp"
#include "compilers/shader.hpp"
#include "compilers/sound.hpp"
#include "compilers/texture.hpp"

namespace smelt::compilers {

engine::Compilers built_in() {
    static const std::vector<engine::Compiler> all = [] {
        std::vector<engine::Compiler> list = model_compilers();
        list.insert(list.begin(), texture_compiler());
        std::ranges::move(animation_compilers(), std::back_inserter(list));
        list.insert(list.end(), {shader_compiler(), material_compiler(), sound_compiler(), copy_compiler()});
        return list;
    }();
    return all;
}

} // namespace smelt::compilers
