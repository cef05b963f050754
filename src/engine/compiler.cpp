#include "engine/compiler.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace smelt::engine {

const Compiler* find_compiler(Compilers compilers, std::string_view type) {
    const auto found = std::ranges::find(compilers, type, &Compiler::type);
    return found == compilers.end() ? nullptr : &*found;
}

const Compiler& compiler_for(Compilers compilers, std::string_view type) {
    if (const Compiler* compiler = find_compiler(compilers, fold_case(type))) return *compiler;
    std::vector<std::string> types;
    for (const Compiler& compiler : compilers) {
        if (!compiler.internal) types.push_back(compiler.type);
    }
    throw unknown_name("type", type, types);
}

} // namespace smelt::engine
