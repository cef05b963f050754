#pragma once

#include "engine/compiler.hpp"
#include "engine/context.hpp"

namespace smelt::engine {

/// What an action and all those derived from it gave.
struct InlineOutcome {
    struct Product {
        std::string name;
        Bytes bytes;
    };

    /// A parent's come before its children's.
    std::vector<Product> products;
    std::vector<std::string> requirements;
    std::vector<Diagnostic> warnings;
    std::vector<std::string> notes;
};

/// Runs an action and its children on this thread, with no cache: for `smelt convert`, and for a compiler that calls
/// another. Products are named after `name`. `load` serves compilers that have a definition.
InlineOutcome run_inline(Compilers compilers, const Loader& load, const Action& action, std::vector<Bytes> inputs,
                         const std::string& name, const Supplier& supplier);

} // namespace smelt::engine
