#pragma once

// The library is all that a Lua state holds before a script runs. It is the same in the main process and in workers,
// so its values travel between them by name.

#include <lua.hpp>

#include <optional>
#include <string>

namespace smelt::script::lua {

void open_library(lua_State* state);

/// "print", "string.format", "_G"; nothing for a value that isn't the library's.
std::optional<std::string> library_name(lua_State* state, int index);

/// Pushes what the name stood for when the library was opened, or nil.
void push_library_value(lua_State* state, const std::string& name);

/// The name of a library table's member.
std::string member_name(const std::string& table, std::string_view key);

/// Pops a value that no global leads to, and makes it part of the library.
void set_internal(lua_State* state, const char* name);
void push_internal(lua_State* state, const char* name);

/// Sets a member of a global table, or of "_G". The function it replaces is the new one's upvalue.
void replace_function(lua_State* state, const char* table, const char* name, lua_CFunction function);

/// In such a function: calls the replaced one with the whole stack, and returns how many results it left.
int call_replaced(lua_State* state);

/// The parts of `open_library`.
void make_repeatable(lua_State* state);
void route_through_host(lua_State* state);
void open_json(lua_State* state);
void open_xml(lua_State* state);
void open_resolvers(lua_State* state);
void open_declarations(lua_State* state);
void open_rules(lua_State* state);

} // namespace smelt::script::lua
