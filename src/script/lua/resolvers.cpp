#include "script/lua/resolvers.hpp"

#include "base/paths.hpp"
#include "script/lua/library.hpp"
#include "script/lua/stack.hpp"
#include "script/lua/vm.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::script::lua {
namespace {

int pass_through(lua_State* state) {
    push_text(state, expect_name(state, 1, "the name"));
    return 1;
}

int split_at_dots(lua_State* state) {
    push_text(state, namespace_path(expect_name(state, 1, "the name")));
    return 1;
}

int flatten(lua_State* state) {
    const std::string name = expect_name(state, 1, "the name");
    if (const auto path = host_of(state).find_input(name)) {
        push_text(state, *path);
        return 1;
    }
    lua_pushnil(state);
    push_text(state, fmt::format("there is no file '{}' below the input folder", name));
    return 2;
}

struct BuiltIn {
    const char* name;
    Resolver::Kind kind;
    lua_CFunction resolve;
};

constexpr std::array built_ins{BuiltIn{"passthrough", Resolver::Kind::Passthrough, native<pass_through>},
                               BuiltIn{"namespace", Resolver::Kind::Namespace, native<split_at_dots>},
                               BuiltIn{"flatten", Resolver::Kind::Flatten, native<flatten>}};

/// `resolvers.NAME()`, whose upvalue is NAME.
int give_resolver(lua_State* state) {
    const char* name = lua_tostring(state, lua_upvalueindex(1));
    if (lua_gettop(state) > 0) {
        throw Error(fmt::format("resolvers.{} takes no arguments", name),
                    fmt::format("write env.resolver = resolvers.{}()", name));
    }
    push_internal(state, name);
    return 1;
}

} // namespace

Resolver to_resolver(lua_State* state, int index, std::string_view what) {
    if (!lua_isfunction(state, index)) {
        throw wrong_type(state, index, what, "a function", "try resolvers.flatten(), passthrough() or namespace()");
    }
    const auto built_in = std::ranges::find(built_ins, lua_tocfunction(state, index), &BuiltIn::resolve);
    if (built_in != built_ins.end()) return {built_in->kind};
    lua_pushvalue(state, index);
    return {Resolver::Kind::Function, luaL_ref(state, LUA_REGISTRYINDEX), current_place(state)};
}

std::string namespace_path(std::string_view name) {
    std::string path(name);
    std::replace(path.begin(), path.end() - std::ssize(extension_of(name)), '.', '/');
    return path;
}

void open_resolvers(lua_State* state) {
    lua_newtable(state);
    for (const BuiltIn& resolver : built_ins) {
        lua_pushcfunction(state, resolver.resolve);
        set_internal(state, resolver.name);
        lua_pushstring(state, resolver.name);
        lua_pushcclosure(state, native<give_resolver>, 1);
        lua_setfield(state, -2, resolver.name);
    }
    lua_setglobal(state, "resolvers");
}

} // namespace smelt::script::lua
