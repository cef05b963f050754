#include "script/lua/stack.hpp"

#include "script/lua/vm.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::script::lua {
namespace {

constexpr int deepest_nesting = 500;

struct KeyOrder {
    enum class Kind { Number, Text, Flag, Other };

    Kind kind = Kind::Other;
    /// Wide enough for every integer and every float.
    long double number = 0;
    std::string_view text;
    const void* address = nullptr;

    auto operator<=>(const KeyOrder&) const = default;
};

KeyOrder order_of(lua_State* state, int index) {
    using Kind = KeyOrder::Kind;
    const auto wide = [](auto number) { return static_cast<long double>(number); };
    if (lua_isinteger(state, index)) return {Kind::Number, wide(lua_tointeger(state, index))};
    switch (lua_type(state, index)) {
    case LUA_TNUMBER: return {Kind::Number, lua_tonumber(state, index)};
    case LUA_TSTRING: return {Kind::Text, 0, text_at(state, index)};
    case LUA_TBOOLEAN: return {Kind::Flag, wide(lua_toboolean(state, index))};
    default: return {Kind::Other, wide(birth_number(state, index)), {}, lua_topointer(state, index)};
    }
}

} // namespace

void push_texts(lua_State* state, std::span<const std::string> texts) {
    lua_createtable(state, static_cast<int>(texts.size()), 0);
    lua_Integer position = 0;
    for (const std::string& text : texts) {
        push_text(state, text);
        lua_rawseti(state, -2, ++position);
    }
}

std::string_view text_at(lua_State* state, int index) {
    std::size_t size = 0;
    const char* text = lua_tolstring(state, index, &size);
    return {text, size};
}

std::string describe(lua_State* state, int index) {
    if (lua_isnoneornil(state, index)) return "nil";
    if (lua_isthread(state, index)) return "a coroutine";
    if (luaL_testudata(state, index, LUA_FILEHANDLE)) return "a file handle";
    return fmt::format("a {}", luaL_typename(state, index));
}

Error wrong_type(lua_State* state, int index, std::string_view what, std::string_view wanted, const std::string& hint) {
    return Error(fmt::format("{} must be {}, not {}", what, wanted, describe(state, index)), hint);
}

std::string_view expect_text(lua_State* state, int index, std::string_view what) {
    if (!is_text(state, index)) throw wrong_type(state, index, what, "a string");
    return text_at(state, index);
}

std::string expect_name(lua_State* state, int index, std::string_view what) {
    const std::string_view name = expect_text(state, index, what);
    if (name.empty()) throw Error(fmt::format("{} is empty", what));
    if (name.find('\0') != name.npos) throw Error(fmt::format("{} holds a zero byte", what));
    return std::string(name);
}

std::vector<std::string> expect_names(lua_State* state, int first, int last, std::string_view what) {
    std::vector<std::string> names;
    for (int index = first; index <= last; ++index) {
        if (list_length(state, index)) {
            for_each_entry(state, index, [&](int, int item) { names.push_back(expect_name(state, item, what)); });
        } else {
            names.push_back(expect_name(state, index, what));
        }
    }
    return names;
}

double expect_seconds(lua_State* state, int index, std::string_view what) {
    constexpr double longest = 1e6;
    if (lua_type(state, index) != LUA_TNUMBER) throw wrong_type(state, index, what, "a number of seconds");
    const double seconds = lua_tonumber(state, index);
    if (seconds > 0 && seconds <= longest) return seconds;
    throw Error(fmt::format("{} must be above 0 and at most {} seconds, not {}", what, longest, seconds));
}

std::optional<lua_Integer> list_length(lua_State* state, int index) {
    if (!lua_istable(state, index)) return std::nullopt;
    index = lua_absindex(state, index);
    lua_Integer count = 0, highest = 0;
    for (lua_pushnil(state); lua_next(state, index); lua_pop(state, 1), ++count) {
        if (!lua_isinteger(state, -2) || lua_tointeger(state, -2) < 1) {
            lua_pop(state, 2);
            return std::nullopt;
        }
        highest = std::max(highest, lua_tointeger(state, -2));
    }
    return count == highest ? std::optional(count) : std::nullopt;
}

void push_sorted_keys(lua_State* state, int table) {
    table = lua_absindex(state, table);
    std::vector<std::pair<KeyOrder, lua_Integer>> keys;
    lua_newtable(state);
    for (lua_pushnil(state); lua_next(state, table);) {
        lua_copy(state, -2, -1);
        keys.emplace_back(order_of(state, -1), std::ssize(keys) + 1);
        lua_rawseti(state, -3, std::ssize(keys));
    }
    if (std::ranges::is_sorted(keys, std::less())) return;

    std::ranges::sort(keys, std::less());
    lua_createtable(state, static_cast<int>(keys.size()), 0);
    lua_Integer position = 0;
    for (const auto& key : keys) {
        lua_rawgeti(state, -2, key.second);
        lua_rawseti(state, -2, ++position);
    }
    lua_remove(state, -2);
}

bool key_precedes(lua_State* state, int first, int second) {
    return order_of(state, first) < order_of(state, second);
}

void for_each_entry(lua_State* state, int table, const std::function<void(int key, int value)>& visit) {
    table = lua_absindex(state, table);
    luaL_checkstack(state, LUA_MINSTACK, nullptr);
    push_sorted_keys(state, table);
    const int keys = lua_gettop(state);
    for (lua_Integer position = 1; lua_rawgeti(state, keys, position) != LUA_TNIL; ++position) {
        lua_pushvalue(state, -1);
        lua_rawget(state, table);
        visit(keys + 1, keys + 2);
        lua_settop(state, keys);
    }
    lua_settop(state, keys - 1);
}

void descend(lua_State* state, int depth, std::string_view what) {
    if (depth > deepest_nesting) throw Error(fmt::format("{} is nested more than {} deep", what, deepest_nesting));
    luaL_checkstack(state, LUA_MINSTACK, nullptr);
}

} // namespace smelt::script::lua
