#pragma once

#include "base/error.hpp"

#include <lua.hpp>

namespace smelt::script::lua {

/// Turns a name into a path below the input or the output folder.
struct Resolver {
    enum class Kind { Passthrough, Namespace, Flatten, Function };

    Kind kind = Kind::Passthrough;
    /// The script's own function, as a reference in the registry, and where it was set.
    int function = LUA_NOREF;
    Place place;
};

/// Recognises the built-in ones, which then run without Lua. Throws Error unless the value is a function.
Resolver to_resolver(lua_State* state, int index, std::string_view what);

/// "a.b.c.font" gives "a/b/c.font".
std::string namespace_path(std::string_view name);

} // namespace smelt::script::lua
