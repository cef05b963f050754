#include "compilers/built_in.hpp"

#include "compilers/copy.hpp"
#include "compilers/material.hpp"
#include "compilers/shader.hpp"
#include "compilers/sound.hpp"
#include "compilers/texture.hpp"

#include <array>

namespace smelt::compilers {

engine::Compilers built_in() {
    static const std::array all{texture_compiler(), shader_compiler(), material_compiler(), sound_compiler(),
                                copy_compiler()};
    return all;
}

} // namespace smelt::compilers
