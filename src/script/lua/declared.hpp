#pragma once

#include "script/lua/input_tree.hpp"
#include "script/lua/plan.hpp"
#include "script/lua/resolvers.hpp"
#include "script/script.hpp"

namespace smelt::script::lua {

struct Rule {
    Place place;
    RulePattern pattern;
    double priority = 0;
    std::vector<std::string> byproducts;
    /// The names given to `from`.
    std::vector<std::string> inputs;
    /// Those after `from`.
    std::vector<Stage> stages;
    /// References in the registry.
    std::vector<int> processors;
};

/// All that smelt.lua has said so far.
struct Declared {
    explicit Declared(Setup given) : setup(std::move(given)) { forget_tree(); }

    /// For Lua code, in seconds.
    double time_limit() const;

    /// Call it when the input or the output folder changes.
    void forget_tree();

    Setup setup;
    Declarations declarations;
    std::vector<Rule> rules;
    Resolver input_resolver;
    Resolver output_resolver;
    std::optional<InputTree> tree;
};

/// Throws Error, naming `what` was used, unless smelt.lua itself is running.
Declared& declared_in(lua_State* state, std::string_view what, const char* hint = "");

/// Pushes a new `env` with its defaults.
void push_env(lua_State* state, const Setup& setup);

} // namespace smelt::script::lua
