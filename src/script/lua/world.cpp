// The parts of Lua's library that touch the world. What they read goes through the host, which records it, and what
// they print goes to standard error, since standard output is for `--json`.

#include "base/paths.hpp"
#include "base/text.hpp"
#include "script/lua/library.hpp"
#include "script/lua/stack.hpp"
#include "script/lua/vm.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::script::lua {
namespace {

constexpr const char* default_module_path = "?.lua;?/init.lua";

/// Returns whether the file is there.
bool push_file_chunk(lua_State* state, const std::string& path) {
    const auto text = host_of(state).read(path);
    if (text) push_chunk(state, *text, path);
    return text.has_value();
}

void push_named_chunk(lua_State* state) {
    const std::string path = normal_path(expect_name(state, 1, "the file's name"));
    if (!push_file_chunk(state, path)) {
        throw Error(fmt::format("there is no file '{}'", path), "paths start at the project's root");
    }
}

int do_file(lua_State* state) {
    lua_settop(state, 1);
    push_named_chunk(state);
    lua_call(state, 0, LUA_MULTRET);
    return lua_gettop(state) - 1;
}

int load_file(lua_State* state) {
    constexpr int environment = 3;
    const bool has_environment = !lua_isnone(state, environment);
    try {
        push_named_chunk(state);
    } catch (const Error& error) {
        const Place& place = error.diagnostic().place;
        lua_pushnil(state);
        push_text(state, place.file.empty() ? error.what() : to_string(place) + ": " + error.what());
        return 2;
    }
    if (has_environment) {
        lua_pushvalue(state, environment);
        lua_setupvalue(state, -2, 1);
    }
    return 1;
}

/// Pushes the module's code and returns its file.
std::string push_module(lua_State* state, const std::string& name) {
    std::string stem = name;
    std::ranges::replace(stem, '.', '/');
    push_library_value(state, "package");
    lua_getfield(state, -1, "path");
    const std::string templates(expect_text(state, -1, "package.path"));

    std::vector<std::string> tried;
    for (const std::string_view pattern : split(templates, ';')) {
        if (pattern.empty()) continue;
        std::string path = normal_path(luaL_gsub(state, std::string(pattern).c_str(), "?", stem.c_str()));
        lua_pop(state, 1);
        if (push_file_chunk(state, path)) return path;
        tried.push_back(std::move(path));
    }
    throw Error(fmt::format("there is no module '{}'", name), fmt::format("looked for '{}'", join(tried, "' and '")));
}

int require_module(lua_State* state) {
    constexpr int loaded = 2;
    const std::string name = expect_name(state, 1, "a module's name");
    lua_settop(state, 1);
    lua_getfield(state, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    lua_getfield(state, loaded, name.c_str());
    if (lua_toboolean(state, -1)) return 1;

    const std::string path = push_module(state, name);
    push_text(state, name);
    push_text(state, path);
    lua_call(state, 2, 1);
    if (lua_isnil(state, -1) && lua_getfield(state, loaded, name.c_str()) == LUA_TNIL) lua_pushboolean(state, true);
    lua_pushvalue(state, -1);
    lua_setfield(state, loaded, name.c_str());
    return 1;
}

/// For `io.lines` and `io.input`.
int read_named_file(lua_State* state) {
    if (is_text(state, 1)) host_of(state).note_read(expect_name(state, 1, "the file's name"));
    return call_replaced(state);
}

int open_file(lua_State* state) {
    luaL_checkstring(state, 1);
    return luaL_optstring(state, 2, "r")[0] == 'r' ? read_named_file(state) : call_replaced(state);
}

int get_variable(lua_State* state) {
    const auto value = host_of(state).environment_variable(expect_name(state, 1, "the variable's name"));
    value ? push_text(state, *value) : lua_pushnil(state);
    return 1;
}

int list_files(lua_State* state) {
    push_texts(state, host_of(state).input_files(expect_name(state, 1, "the pattern of files()")));
    return 1;
}

int print_line(lua_State* state) {
    std::vector<std::string> words;
    for (int index = 1, count = lua_gettop(state); index <= count; ++index) {
        luaL_tolstring(state, index, nullptr);
        words.emplace_back(text_at(state, -1));
        lua_pop(state, 1);
    }
    fmt::print(stderr, "{}\n", join(words, "\t"));
    return 0;
}

int execute_command(lua_State* state) {
    if (is_text(state, 1)) {
        lua_pushfstring(state, "exec 1>&2; %s", lua_tostring(state, 1));
        lua_replace(state, 1);
    }
    return call_replaced(state);
}

int open_pipe(lua_State* state) {
    return luaL_optstring(state, 2, "r")[0] == 'w' ? execute_command(state) : call_replaced(state);
}

int refuse_exit(lua_State*) {
    throw Error("a script can't call os.exit", "call error() to fail");
}

/// Leaves out the stock table's means of loading C libraries.
void replace_package_table(lua_State* state) {
    lua_getfield(state, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    lua_newtable(state);
    lua_pushvalue(state, -2);
    lua_setfield(state, -2, "loaded");
    lua_pushstring(state, default_module_path);
    lua_setfield(state, -2, "path");
    lua_pushvalue(state, -1);
    lua_setglobal(state, "package");
    lua_setfield(state, -2, "package");
}

void write_to_standard_error(lua_State* state) {
    lua_getglobal(state, "io");
    lua_getfield(state, -1, "output");
    lua_getfield(state, -2, "stderr");
    lua_call(state, 1, 1);
    lua_setfield(state, -2, "stdout");
}

} // namespace

void route_through_host(lua_State* state) {
    replace_package_table(state);
    write_to_standard_error(state);
    lua_register(state, "require", native<require_module>);
    lua_register(state, "dofile", native<do_file>);
    lua_register(state, "loadfile", native<load_file>);
    lua_register(state, "files", native<list_files>);
    lua_register(state, "print", native<print_line>);
    replace_function(state, "io", "open", native<open_file>);
    replace_function(state, "io", "lines", native<read_named_file>);
    replace_function(state, "io", "input", native<read_named_file>);
    replace_function(state, "io", "popen", native<open_pipe>);
    replace_function(state, "os", "execute", native<execute_command>);
    replace_function(state, "os", "getenv", native<get_variable>);
    replace_function(state, "os", "exit", native<refuse_exit>);
}

} // namespace smelt::script::lua
