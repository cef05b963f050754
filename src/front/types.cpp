#include "front/types.hpp"

#include "compilers/built_in.hpp"
#include "dialects/cryengine/project/types.hpp"
#include "dialects/dagor/models/compilers.hpp"
#include "dialects/dagor/project/types.hpp"
#include "dialects/dagor/textures/compiler.hpp"
#include "dialects/source/models/studiomdl.hpp"
#include "dialects/source/project/material.hpp"
#include "dialects/source/textures/compilers.hpp"
#include "script/command.hpp"
#include "script/plugins.hpp"
#include "script/script.hpp"

namespace smelt::front {

engine::Compilers built_in_types() {
    static const std::vector<engine::Compiler> all = [] {
        std::vector<engine::Compiler> types(compilers::built_in().begin(), compilers::built_in().end());
        types.push_back(script::command_compiler());
        types.push_back(source::texture_compiler());
        types.push_back(source::maretf_compiler());
        types.push_back(source::model_compiler());
        types.push_back(source::material_compiler());
        std::ranges::move(cryengine::all_compilers(), std::back_inserter(types));
        types.push_back(dagor::model_compiler());
        types.push_back(dagor::skeleton_compiler());
        types.push_back(dagor::texture_compiler());
        std::ranges::move(dagor::general_compilers(), std::back_inserter(types));
        return types;
    }();
    return all;
}

std::function<void(engine::Context&)> load_definition(const engine::Definition& definition) {
    static const engine::Loader load = load_definition;
    if (definition.loader == "script") return script::load_rule(definition.bytes, built_in_types(), load);
    return script::load_plugin_part(definition.bytes);
}

} // namespace smelt::front
