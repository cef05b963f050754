#pragma once

#include "base/options.hpp"

#include <smelt_plugin.h>

namespace smelt::script::plugin {

/// An option that can be serialised.
struct StoredOption : Option {
    static auto fields(auto& self, auto& visit) {
        return visit(self.name, self.fallback, self.help, self.choices, self.alternatives, self.minimum, self.maximum);
    }
};

/// A SmeltPart, checked and copied.
struct Part {
    std::string name;
    std::string summary;
    std::vector<std::string> extensions;
    std::vector<StoredOption> options;
    std::string imports_for;
    std::vector<std::string> asset_kinds;
    /// Null in any process but the one that loaded the plugin.
    SmeltStatus (*run)(SmeltContext*) = nullptr;

    static auto fields(auto& self, auto& visit) {
        return visit(self.name, self.summary, self.extensions, self.options, self.imports_for, self.asset_kinds);
    }
};

/// Throws Error, naming the part and the option, for anything that breaks the header's rules.
std::vector<Part> read_table(const SmeltPlugin& plugin);

} // namespace smelt::script::plugin
