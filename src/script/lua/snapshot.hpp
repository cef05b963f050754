#pragma once

// Workers never run smelt.lua. They get a rule's processors as a snapshot of every Lua value that those can reach.

#include "base/digest.hpp"

#include <lua.hpp>

#include <optional>
#include <variant>
#include <vector>

namespace smelt::script::lua {

struct Snapshot {
    struct Nil {
        static auto fields(auto&, auto& visit) { return visit(); }
    };

    /// A position in `objects`.
    struct Reference {
        std::uint32_t object = 0;

        static auto fields(auto& self, auto& visit) { return visit(self.object); }
    };

    using Value = std::variant<Nil, bool, std::int64_t, double, std::string, Reference>;

    struct Entry {
        Value key;
        Value value;

        static auto fields(auto& self, auto& visit) { return visit(self.key, self.value); }
    };

    /// A table or a function.
    struct Object {
        /// Its name, if the library has it. Then `entries` are only those that the script added or changed.
        std::string library;
        /// For a function, positions in `codes` and in `variables`.
        std::optional<std::uint32_t> code;
        std::vector<std::uint32_t> upvalues;
        std::vector<Entry> entries;
        Value metatable;

        static auto fields(auto& self, auto& visit) {
            return visit(self.library, self.code, self.upvalues, self.entries, self.metatable);
        }
    };

    std::vector<Value> roots;
    std::vector<Object> objects;
    /// The local variables that functions have captured. Several may share one.
    std::vector<Value> variables;
    /// As `lua_dump` writes them, with lines and names.
    std::vector<std::string> codes;

    static auto fields(auto& self, auto& visit) { return visit(self.roots, self.objects, self.variables, self.codes); }
};

struct Capture {
    Snapshot snapshot;
    /// Changes with what the roots could do, and not with where or under what names their code stands.
    Digest fingerprint;
    /// Of the script's own objects and variables, in an order that follows from the fingerprint.
    std::vector<const void*> addresses;
};

/// `roots` are references in the registry. Throws Error if they reach a value that can't be written down.
Capture capture(lua_State* state, std::span<const int> roots);

/// Rebuilds the values in a state that has just its library, and pushes a list of the roots.
void restore(lua_State* state, const Snapshot& snapshot);

} // namespace smelt::script::lua
