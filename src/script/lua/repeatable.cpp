// Stock Lua seeds its hashes, its sort and its random numbers from addresses and the clock. These replacements give
// the same result in every run.

#include "script/lua/library.hpp"
#include "script/lua/stack.hpp"
#include "script/lua/vm.hpp"

#include <algorithm>
#include <numeric>

namespace smelt::script::lua {
namespace {

constexpr const char* walks_of_next = "smelt.walks";

/// A walk is a sorted list of keys, with the position reached at index 0. Pushes the next key that `table` still
/// has and its value, or nil.
int advance(lua_State* state, int table, int walk) {
    lua_rawgeti(state, walk, 0);
    for (lua_Integer position = lua_tointeger(state, -1) + 1; lua_rawgeti(state, walk, position) != LUA_TNIL;
         ++position) {
        lua_pushvalue(state, -1);
        if (lua_rawget(state, table) != LUA_TNIL) {
            lua_pushinteger(state, position);
            lua_rawseti(state, walk, 0);
            return 2;
        }
        lua_pop(state, 2);
    }
    return 1;
}

/// Pushes a walk that stands at `key`, or just before where that would be.
void push_walk_from(lua_State* state, int table, int key) {
    push_sorted_keys(state, table);
    lua_Integer position = 0;
    for (; lua_rawgeti(state, -1, position + 1) != LUA_TNIL && !key_precedes(state, key, -1); ++position) {
        lua_pop(state, 1);
    }
    lua_pop(state, 1);
    lua_pushinteger(state, position);
    lua_rawseti(state, -2, 0);
}

bool stands_at(lua_State* state, int walk, int key) {
    if (!lua_istable(state, walk)) return false;
    lua_rawgeti(state, walk, 0);
    lua_rawgeti(state, walk, lua_tointeger(state, -1));
    const bool same = lua_rawequal(state, -1, key);
    lua_pop(state, 2);
    return same;
}

int push_first_entry(lua_State* state, int table) {
    lua_pushnil(state);
    const int first = lua_gettop(state);
    for (lua_pushnil(state); lua_next(state, table); lua_pop(state, 1)) {
        if (lua_isnil(state, first) || key_precedes(state, -2, first)) lua_copy(state, -2, first);
    }
    if (lua_isnil(state, first)) return 1;
    lua_pushvalue(state, first);
    lua_rawget(state, table);
    return 2;
}

/// Keeps each table's latest walk, so that a loop sorts once.
int sorted_next(lua_State* state) {
    constexpr int table = 1, key = 2, walks = 3, walk = 4;
    luaL_checktype(state, table, LUA_TTABLE);
    lua_settop(state, key);
    lua_getfield(state, LUA_REGISTRYINDEX, walks_of_next);
    lua_pushvalue(state, table);
    lua_rawget(state, walks);
    const bool starting = lua_isnil(state, key);
    if (starting || !stands_at(state, walk, key)) {
        lua_pushvalue(state, table);
        starting ? lua_pushnil(state) : push_walk_from(state, table, key);
        lua_copy(state, -1, walk);
        lua_rawset(state, walks);
    }
    return starting ? push_first_entry(state, table) : advance(state, table, walk);
}

int step_pairs(lua_State* state) {
    constexpr int table = lua_upvalueindex(1), walk = lua_upvalueindex(2);
    // A caller may start again with the same function, as it could with `next`.
    if (lua_isnoneornil(state, 2)) {
        lua_pushinteger(state, 0);
        lua_rawseti(state, walk, 0);
    }
    return advance(state, table, walk);
}

int sorted_pairs(lua_State* state) {
    if (!lua_isnone(state, 1) && luaL_getmetafield(state, 1, "__pairs") != LUA_TNIL) return call_replaced(state);
    luaL_checktype(state, 1, LUA_TTABLE);
    lua_settop(state, 1);
    lua_pushvalue(state, 1);
    push_sorted_keys(state, 1);
    lua_pushcclosure(state, native<step_pairs>, 2);
    lua_insert(state, 1);
    lua_pushnil(state);
    return 3;
}

/// Unlike std::stable_sort, this stays within bounds when a script's comparison contradicts itself.
void merge_sort(std::vector<int>& items, const std::function<bool(int, int)>& precedes) {
    std::vector<int> merged(items.size());
    const auto at = [&](std::size_t position) { return items.begin() + std::min(position, items.size()); };
    for (std::size_t run = 1; run < items.size(); run *= 2) {
        for (std::size_t start = 0; start < items.size(); start += 2 * run) {
            std::merge(at(start), at(start + run), at(start + run), at(start + 2 * run), merged.begin() + start,
                       std::cref(precedes));
        }
        items.swap(merged);
    }
}

int stable_sort(lua_State* state) {
    constexpr int list = 1, comparison = 2, copy = 3;
    luaL_checktype(state, list, LUA_TTABLE);
    if (!lua_isnoneornil(state, comparison)) luaL_checktype(state, comparison, LUA_TFUNCTION);
    lua_settop(state, comparison);
    const lua_Integer length = std::max<lua_Integer>(luaL_len(state, list), 0);
    luaL_argcheck(state, length < std::numeric_limits<int>::max(), list, "array too big");

    lua_createtable(state, static_cast<int>(length), 0);
    std::vector<int> order(length);
    std::iota(order.begin(), order.end(), 1);
    for (const int position : order) {
        lua_geti(state, list, position);
        lua_rawseti(state, copy, position);
    }
    merge_sort(order, [&](int first, int second) {
        lua_settop(state, copy);
        lua_pushvalue(state, comparison);
        lua_rawgeti(state, copy, first);
        lua_rawgeti(state, copy, second);
        if (lua_isnil(state, comparison)) return lua_compare(state, -2, -1, LUA_OPLT) != 0;
        lua_call(state, 2, 1);
        return lua_toboolean(state, -1) != 0;
    });
    for (lua_Integer position = 0; position < length; ++position) {
        lua_rawgeti(state, copy, order[position]);
        lua_seti(state, list, position + 1);
    }
    return 0;
}

int seed_with_zero_by_default(lua_State* state) {
    if (lua_isnone(state, 1)) lua_pushinteger(state, 0);
    return call_replaced(state);
}

int stay_in_c_locale(lua_State* state) {
    std::string_view(luaL_optstring(state, 1, "C")) == "C" ? push_text(state, "C") : lua_pushnil(state);
    return 1;
}

} // namespace

void make_repeatable(lua_State* state) {
    luaL_getsubtable(state, LUA_REGISTRYINDEX, walks_of_next);
    lua_newtable(state);
    lua_pushliteral(state, "k");
    lua_setfield(state, -2, "__mode");
    lua_setmetatable(state, -2);

    replace_function(state, "_G", "next", native<sorted_next>);
    replace_function(state, "_G", "pairs", native<sorted_pairs>);
    replace_function(state, "table", "sort", native<stable_sort>);
    replace_function(state, "os", "setlocale", stay_in_c_locale);
    replace_function(state, "math", "randomseed", seed_with_zero_by_default);
    lua_getglobal(state, "math");
    lua_getfield(state, -1, "randomseed");
    lua_call(state, 0, 0);
}

} // namespace smelt::script::lua
