#pragma once

// Values on Lua's stack. Nothing here calls a metamethod. What expects a kind of value throws Error if it finds
// another, and `what` names the value in that message.

#include "base/error.hpp"

#include <lua.hpp>

#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace smelt::script::lua {

inline void push_text(lua_State* state, std::string_view text) {
    lua_pushlstring(state, text.data(), text.size());
}

void push_texts(lua_State* state, std::span<const std::string> texts);

inline bool is_text(lua_State* state, int index) {
    return lua_type(state, index) == LUA_TSTRING;
}

/// Of a value that is known to be a string.
std::string_view text_at(lua_State* state, int index);

/// "a table", "nil".
std::string describe(lua_State* state, int index);

/// "WHAT must be WANTED, not a table".
Error wrong_type(lua_State* state, int index, std::string_view what, std::string_view wanted,
                 const std::string& hint = {});

std::string_view expect_text(lua_State* state, int index, std::string_view what);

/// A text that isn't empty and could name a file.
std::string expect_name(lua_State* state, int index, std::string_view what);

/// The names from `first` to `last`, each of which may be a list of them.
std::vector<std::string> expect_names(lua_State* state, int first, int last, std::string_view what);

/// A positive number.
double expect_seconds(lua_State* state, int index, std::string_view what);

/// The length of a table whose keys are 1 to n and no others; nothing for any other value.
std::optional<lua_Integer> list_length(lua_State* state, int index);

/// Pushes a list of a table's keys: numbers, texts and flags by value, then the rest by age.
void push_sorted_keys(lua_State* state, int table);

/// Whether one key comes before another in that order.
bool key_precedes(lua_State* state, int first, int second);

/// Calls `visit` with the positions of each key, in that order, and its value. Drops what `visit` leaves on the stack.
void for_each_entry(lua_State* state, int table, const std::function<void(int key, int value)>& visit);

/// Makes room for one more level of a nested value. Throws Error if `depth` is past all reason.
void descend(lua_State* state, int depth, std::string_view what);

} // namespace smelt::script::lua
