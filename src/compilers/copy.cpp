#include "compilers/copy.hpp"

#include "engine/context.hpp"

namespace smelt::compilers {

using engine::NamePattern;

constexpr const char* source_digest =
#include "copy_digest.inc"
    ;

engine::Compiler copy_compiler() {
    return {
        .type = "copy",
        .summary = "Copies a file as it is",
        .version = source_digest,
        .compile = [](engine::Context& context) { context.emit(NamePattern::own_name(), context.take_source()); },
        .declare_products = [](const Settings&) { return std::vector{NamePattern::own_name()}; },
        .runs_in_engine = true,
    };
}

} // namespace smelt::compilers
