// The globals with which smelt.lua describes a project, apart from `build`.

#include "script/lua/declared.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "script/lua/library.hpp"
#include "script/lua/stack.hpp"
#include "script/lua/vm.hpp"

#include <fmt/core.h>

namespace smelt::script::lua {
namespace {

constexpr double default_time_limit = 60;

/// Stops an endless loop around `start` before it has filled the memory.
constexpr std::size_t most_names = 2'000'000;

constexpr const char* env_setter = "set_env";

Stated stated_folder(lua_State* state, int value, std::string_view what) {
    return {expect_name(state, value, what), current_place(state)};
}

void apply_setting(lua_State* state, std::string_view key, int value) {
    const std::string what = fmt::format("env.{}", key);
    Declared& declared = declared_in(state, what);
    if (key == "input" || key == "output") {
        (key == "input" ? declared.declarations.input : declared.declarations.output) =
            stated_folder(state, value, what);
        declared.forget_tree();
    } else if (key == "resolver") {
        declared.input_resolver = to_resolver(state, value, what);
    } else if (key == "output_resolver") {
        declared.output_resolver = to_resolver(state, value, what);
        if (declared.output_resolver.kind == Resolver::Kind::Flatten) {
            throw Error("resolvers.flatten() finds inputs, so it can't be env.output_resolver");
        }
    } else if (key == "time_limit") {
        declared.declarations.time_limit = expect_seconds(state, value, what);
        Vm::of(state).set_time_limit(declared.time_limit());
    } else {
        const std::vector<std::string> keys{"input", "output", "resolver", "output_resolver", "time_limit"};
        throw unknown_name("key of env", key, keys);
    }
}

/// `env` itself stays empty, so that every assignment comes here. Its values are in its metatable's `__index`.
int set_env(lua_State* state) {
    constexpr int env = 1, key = 2, value = 3;
    apply_setting(state, expect_text(state, key, "a key of env"), value);
    if (luaL_getmetafield(state, env, "__index") != LUA_TTABLE) return 0;
    lua_pushvalue(state, key);
    lua_pushvalue(state, value);
    lua_rawset(state, -3);
    return 0;
}

int state_names(lua_State* state, std::vector<Stated>& list, std::string_view what) {
    const Place place = current_place(state);
    for (std::string& name : expect_names(state, 1, std::max(lua_gettop(state), 1), what)) {
        if (list.size() == most_names) throw Error(fmt::format("there are more than {} of these", most_names));
        list.push_back({std::move(name), place});
    }
    return 0;
}

int start(lua_State* state) {
    Declared& declared = declared_in(state, "start()", "in a processor, call asset:start()");
    return state_names(state, declared.declarations.starts, "the name given to start()");
}

int notify(lua_State* state) {
    return state_names(state, declared_in(state, "notify()").declarations.listeners, "the address given to notify()");
}

int plugin(lua_State* state) {
    return state_names(state, declared_in(state, "plugin()").declarations.plugins, "the path given to plugin()");
}

int run_again(lua_State* state) {
    declared_in(state, "run_again()").declarations.run_again = true;
    return 0;
}

} // namespace

double Declared::time_limit() const {
    return declarations.time_limit.value_or(setup.time_limit.value_or(default_time_limit));
}

void Declared::forget_tree() {
    std::vector<std::string> excluded = setup.excluded_folders;
    excluded.push_back(normal_path(declarations.output ? declarations.output->text : setup.output));
    tree.emplace(normal_path(declarations.input ? declarations.input->text : setup.input), std::move(excluded));
}

Declared& declared_in(lua_State* state, std::string_view what, const char* hint) {
    if (Declared* declared = host_of(state).declared()) return *declared;
    throw Error(fmt::format("{} belongs to the script's top level, not to a processor or a resolver", what), hint);
}

void push_env(lua_State* state, const Setup& setup) {
    lua_newtable(state);
    lua_newtable(state);
    push_internal(state, env_setter);
    lua_setfield(state, -2, "__newindex");

    lua_newtable(state);
    push_text(state, setup.input);
    lua_setfield(state, -2, "input");
    push_text(state, setup.output);
    lua_setfield(state, -2, "output");
    for (const char* key : {"resolver", "output_resolver"}) {
        push_internal(state, "passthrough");
        lua_setfield(state, -2, key);
    }
    lua_setfield(state, -2, "__index");
    lua_setmetatable(state, -2);
}

void open_declarations(lua_State* state) {
    lua_register(state, "start", native<start>);
    lua_register(state, "notify", native<notify>);
    lua_register(state, "plugin", native<plugin>);
    lua_register(state, "run_again", native<run_again>);
    lua_pushcfunction(state, native<set_env>);
    set_internal(state, env_setter);
}

} // namespace smelt::script::lua
