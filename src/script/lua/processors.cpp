#include "script/lua/processors.hpp"

#include "base/paths.hpp"
#include "base/serial.hpp"
#include "engine/questions.hpp"
#include "engine/spelling.hpp"
#include "script/lua/library.hpp"
#include "script/lua/stack.hpp"

#include <fmt/core.h>

#include <utility>

namespace smelt::script::lua {
namespace {

std::optional<std::string> unless_empty(std::string text) {
    return text.empty() ? std::nullopt : std::optional(std::move(text));
}

void push_items(lua_State* state, Items items) {
    lua_createtable(state, static_cast<int>(items.size()), 0);
    lua_Integer position = 0;
    for (Item& item : items) {
        item.is_bytes() ? push_text(state, as_text(std::exchange(item.bytes, {})))
                        : void(lua_rawgeti(state, LUA_REGISTRYINDEX, item.value));
        lua_rawseti(state, -2, ++position);
    }
}

Item item_at(lua_State* state, int index) {
    if (is_text(state, index)) return {to_bytes(text_at(state, index))};
    lua_pushvalue(state, index);
    return {.value = luaL_ref(state, LUA_REGISTRYINDEX), .description = describe(state, index)};
}

Place definition_place(lua_State* state, int function) {
    lua_Debug about;
    lua_pushvalue(state, function);
    lua_getinfo(state, ">S", &about);
    return about.source[0] == '@' ? Place{about.source + 1, about.linedefined} : Place{};
}

/// What the function at the bottom of the stack returned, which lies above it.
Items returned_items(lua_State* state) {
    constexpr int function = 1, first = 2;
    const int last = lua_gettop(state);
    luaL_checkstack(state, LUA_MINSTACK, nullptr);
    if (last < first || !lua_toboolean(state, first)) {
        const Place place = definition_place(state, function);
        if (last > first && is_text(state, first + 1)) throw Error(place, std::string(text_at(state, first + 1)));
        throw Error(place, "the processor returned nothing",
                    "return the asset's bytes, or call error() to say why not");
    }

    Items items;
    const bool is_plain_list =
        last == first && list_length(state, first).value_or(0) > 0 && !lua_getmetatable(state, first);
    if (is_plain_list) {
        for_each_entry(state, first, [&](int, int value) { items.push_back(item_at(state, value)); });
    } else {
        for (int index = first; index <= last; ++index) items.push_back(item_at(state, index));
    }
    return items;
}

} // namespace

Processors::Processors(engine::Context& context, const Plan& plan, const Particulars& particulars)
    : context_(context), vm_(*this) {
    vm_.set_time_limit(plan.time_limit);
    vm_.set_deadline(context.deadline(), context.time_limit().count());
    protect([&](lua_State* state) {
        open_library(state);
        restore(state, plan.processors);
        functions_ = luaL_ref(state, LUA_REGISTRYINDEX);
        push_asset(state, context, particulars);
        asset_ = luaL_ref(state, LUA_REGISTRYINDEX);
    });
}

Items Processors::run(const UsingStage& stage, Items inputs) {
    Items results;
    protect([&](lua_State* state) {
        lua_rawgeti(state, LUA_REGISTRYINDEX, functions_);
        lua_rawgeti(state, -1, stage.processor + 1);
        lua_copy(state, -1, 1);
        lua_rawgeti(state, LUA_REGISTRYINDEX, asset_);
        push_items(state, std::move(inputs));
        lua_call(state, 2, LUA_MULTRET);
        results = returned_items(state);
    });
    return results;
}

void Processors::protect(const std::function<void(lua_State*)>& body) {
    try {
        vm_.protect(body);
    } catch (const Error& error) {
        throw Error(from_root(error.diagnostic().place), error.what());
    }
}

std::optional<std::string> Processors::read(const std::string& path) {
    const auto bytes = context_.read(from_root(path));
    return bytes ? std::optional(std::string(as_text(*bytes))) : std::nullopt;
}

void Processors::note_read(const std::string& path) {
    context_.read(from_root(path));
    engine::depend_on_spelling(context_, normal_path(path));
}

std::optional<std::string> Processors::environment_variable(const std::string& name) {
    return unless_empty(context_.ask(engine::topic::environment, name));
}

std::vector<std::string> Processors::input_files(const std::string& glob) {
    return deserialize<std::vector<std::string>>(as_bytes(context_.ask(topic::input_files, glob)));
}

std::optional<std::string> Processors::find_input(const std::string& name) {
    return unless_empty(context_.ask(topic::flattened_input, name));
}

} // namespace smelt::script::lua
