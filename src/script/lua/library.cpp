#include "script/lua/library.hpp"

#include "script/lua/stack.hpp"
#include "script/lua/vm.hpp"

#include <deque>

namespace smelt::script::lua {
namespace {

/// Tables in the registry.
constexpr const char* internals = "smelt.internals";
constexpr const char* names_by_value = "smelt.names";
constexpr const char* values_by_name = "smelt.values";

/// Returns whether it is the value's first name.
bool add_name(lua_State* state, int value, const std::string& name) {
    luaL_getsubtable(state, LUA_REGISTRYINDEX, values_by_name);
    lua_pushvalue(state, value);
    lua_setfield(state, -2, name.c_str());
    lua_pop(state, 1);
    if (!lua_topointer(state, value) || is_text(state, value) || library_name(state, value)) return false;

    luaL_getsubtable(state, LUA_REGISTRYINDEX, names_by_value);
    lua_pushvalue(state, value);
    push_text(state, name);
    lua_rawset(state, -3);
    lua_pop(state, 1);
    return true;
}

/// Pops a table and names all that it leads to, each by the shortest way.
void name_everything_in(lua_State* state, const std::string& root) {
    add_name(state, lua_gettop(state), root);
    for (std::deque tables{root}; !tables.empty(); tables.pop_front()) {
        push_library_value(state, tables.front());
        for_each_entry(state, -1, [&](int key, int value) {
            const std::string name = member_name(tables.front(), text_at(state, key));
            if (add_name(state, value, name) && lua_istable(state, value)) tables.push_back(name);
        });
        lua_pop(state, 1);
    }
    lua_pop(state, 1);
}

/// Lua runs no hook in the handler of an error that a hook raised, so nothing could stop that handler.
int handle_unless_stopping(lua_State* state) {
    return Vm::of(state).is_stopping() ? 1 : call_replaced(state);
}

int stoppable_xpcall(lua_State* state) {
    luaL_checktype(state, 2, LUA_TFUNCTION);
    lua_pushvalue(state, 2);
    lua_pushcclosure(state, handle_unless_stopping, 1);
    lua_replace(state, 2);
    return call_replaced(state);
}

int refuse_hook(lua_State*) {
    throw Error("a script can't set a hook, since the time limit is one");
}

} // namespace

void open_library(lua_State* state) {
    luaL_openlibs(state);
    replace_function(state, "_G", "xpcall", stoppable_xpcall);
    replace_function(state, "debug", "sethook", native<refuse_hook>);
    for (const auto open :
         {make_repeatable, route_through_host, open_json, open_xml, open_resolvers, open_declarations, open_rules}) {
        open(state);
        lua_settop(state, 0);
    }
    lua_pushliteral(state, "");
    lua_getmetatable(state, -1);
    set_internal(state, "string_metatable");
    luaL_getmetatable(state, LUA_FILEHANDLE);
    set_internal(state, "file_metatable");

    lua_pushglobaltable(state);
    name_everything_in(state, "_G");
    lua_getfield(state, LUA_REGISTRYINDEX, internals);
    name_everything_in(state, internals);
    lua_settop(state, 0);
}

std::optional<std::string> library_name(lua_State* state, int index) {
    index = lua_absindex(state, index);
    luaL_getsubtable(state, LUA_REGISTRYINDEX, names_by_value);
    lua_pushvalue(state, index);
    std::optional<std::string> name;
    if (lua_rawget(state, -2) == LUA_TSTRING) name = text_at(state, -1);
    lua_pop(state, 2);
    return name;
}

void push_library_value(lua_State* state, const std::string& name) {
    lua_getfield(state, LUA_REGISTRYINDEX, values_by_name);
    lua_getfield(state, -1, name.c_str());
    lua_remove(state, -2);
}

std::string member_name(const std::string& table, std::string_view key) {
    return (table == "_G" ? "" : table + '.') + std::string(key);
}

void set_internal(lua_State* state, const char* name) {
    luaL_getsubtable(state, LUA_REGISTRYINDEX, internals);
    lua_insert(state, -2);
    lua_setfield(state, -2, name);
    lua_pop(state, 1);
}

void push_internal(lua_State* state, const char* name) {
    lua_getfield(state, LUA_REGISTRYINDEX, internals);
    lua_getfield(state, -1, name);
    lua_remove(state, -2);
}

void replace_function(lua_State* state, const char* table, const char* name, lua_CFunction function) {
    lua_getglobal(state, table);
    lua_getfield(state, -1, name);
    lua_pushcclosure(state, function, 1);
    lua_setfield(state, -2, name);
    lua_pop(state, 1);
}

int call_replaced(lua_State* state) {
    const lua_KFunction count_results = [](lua_State* thread, int, lua_KContext) { return lua_gettop(thread); };
    lua_pushvalue(state, lua_upvalueindex(1));
    lua_insert(state, 1);
    lua_callk(state, lua_gettop(state) - 1, LUA_MULTRET, 0, count_results);
    return lua_gettop(state);
}

} // namespace smelt::script::lua
