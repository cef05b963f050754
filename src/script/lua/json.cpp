#include "base/text.hpp"
#include "base/utf16.hpp"
#include "script/lua/library.hpp"
#include "script/lua/stack.hpp"
#include "script/lua/vm.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace smelt::script::lua {
namespace {

using Json = nlohmann::json;

/// Decoded objects and arrays have these metatables, so that empty ones are encoded as what they were.
constexpr const char* object_mark = "json_object";
constexpr const char* array_mark = "json_array";

constexpr int widest_indent = 16;

void push_json(lua_State* state, const Json& value, int depth) {
    descend(state, depth, "the JSON");
    const bool too_large =
        value.is_number_unsigned() && value.get<std::uint64_t>() > static_cast<std::uint64_t>(LUA_MAXINTEGER);
    if (value.is_null()) return push_library_value(state, "json.null");
    if (value.is_boolean()) return lua_pushboolean(state, value.get<bool>());
    if (value.is_number_float() || too_large) return lua_pushnumber(state, value.get<double>());
    if (value.is_number()) return lua_pushinteger(state, value.get<std::int64_t>());
    if (value.is_string()) return push_text(state, value.get_ref<const std::string&>());

    lua_newtable(state);
    lua_Integer position = 0;
    for (auto item = value.begin(); item != value.end(); ++item) {
        value.is_array() ? lua_pushinteger(state, ++position) : push_text(state, item.key());
        push_json(state, *item, depth + 1);
        lua_rawset(state, -3);
    }
    push_internal(state, value.is_array() ? array_mark : object_mark);
    lua_setmetatable(state, -2);
}

std::string checked_text(lua_State* state, int index) {
    const std::string_view text = text_at(state, index);
    if (!is_utf8(text)) throw Error("JSON can't hold a string that isn't UTF-8");
    return std::string(text);
}

bool is_marked_object(lua_State* state, int table) {
    if (!lua_getmetatable(state, table)) return false;
    push_internal(state, object_mark);
    const bool marked = lua_rawequal(state, -1, -2);
    lua_pop(state, 2);
    return marked;
}

Json to_json(lua_State* state, int index, int depth);

Json table_to_json(lua_State* state, int table, int depth) {
    if (library_name(state, table) == "json.null") return nullptr;
    const bool is_array = list_length(state, table) && !is_marked_object(state, table);
    Json result = is_array ? Json::array() : Json::object();
    for_each_entry(state, table, [&](int key, int value) {
        if (is_array) return result.push_back(to_json(state, value, depth + 1));
        if (!is_text(state, key)) {
            throw wrong_type(state, key, "a JSON object's key", "a string", "fill a list's gaps with json.null");
        }
        result[checked_text(state, key)] = to_json(state, value, depth + 1);
    });
    return result;
}

Json to_json(lua_State* state, int index, int depth) {
    descend(state, depth, "the table holds itself, or");
    switch (lua_type(state, index)) {
    case LUA_TNIL: return nullptr;
    case LUA_TBOOLEAN: return lua_toboolean(state, index) != 0;
    case LUA_TSTRING: return checked_text(state, index);
    case LUA_TTABLE: return table_to_json(state, index, depth);
    case LUA_TNUMBER:
        if (lua_isinteger(state, index)) return lua_tointeger(state, index);
        if (std::isfinite(lua_tonumber(state, index))) return lua_tonumber(state, index);
        throw Error("JSON can't hold an infinity or a NaN");
    default: throw Error("JSON can't hold " + describe(state, index));
    }
}

int decode(lua_State* state) {
    const std::string_view text = expect_text(state, 1, "the argument of json.decode");
    refuse_utf16(text);
    try {
        push_json(state, Json::parse(text), 0);
    } catch (const Json::exception& error) {
        // The message opens with the library's own code for it, and may close with bytes that aren't text.
        std::string_view message = error.what();
        message.remove_prefix(message.find("] ") + 2);
        throw Error(fmt::format("bad JSON: {}", message.substr(0, message.find("; last read"))));
    }
    return 1;
}

int encode(lua_State* state) {
    const lua_Integer indent = luaL_optinteger(state, 2, -1);
    luaL_argcheck(state, indent <= widest_indent, 2, "the indent is too wide");
    lua_settop(state, 1);
    push_text(state, to_json(state, 1, 0).dump(indent < 0 ? -1 : static_cast<int>(indent)));
    return 1;
}

int open_module(lua_State* state) {
    constexpr luaL_Reg functions[] = {{"decode", native<decode>}, {"encode", native<encode>}, {}};
    luaL_newlib(state, functions);
    lua_newtable(state);
    lua_setfield(state, -2, "null");
    return 1;
}

} // namespace

void open_json(lua_State* state) {
    for (const char* mark : {object_mark, array_mark}) {
        lua_newtable(state);
        set_internal(state, mark);
    }
    luaL_requiref(state, "json", open_module, true);
}

} // namespace smelt::script::lua
