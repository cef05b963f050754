// The `asset` that a processor gets.

#include "engine/questions.hpp"
#include "script/lua/processors.hpp"
#include "script/lua/stack.hpp"

#include <fmt/core.h>

namespace smelt::script::lua {
namespace {

/// Every function here has the context as its upvalue.
engine::Context& context_of(lua_State* state) {
    return *static_cast<engine::Context*>(lua_touserdata(state, lua_upvalueindex(1)));
}

/// The position of a method's first argument.
constexpr int argument = 2;

/// Checks the call, and returns what messages name its argument.
std::string enter_method(lua_State* state, std::string_view method) {
    if (lua_istable(state, 1)) return fmt::format("the argument of asset:{}()", method);
    throw Error(fmt::format("{} is a method of the asset", method),
                fmt::format("write asset:{}, with a colon", method));
}

int start(lua_State* state) {
    const std::string what = enter_method(state, "start");
    for (std::string& name : expect_names(state, argument, std::max(lua_gettop(state), argument), what)) {
        context_of(state).require(std::move(name));
    }
    return 0;
}

int embed(lua_State* state) {
    push_text(state, as_text(context_of(state).embed(expect_name(state, argument, enter_method(state, "embed")))));
    return 1;
}

int read(lua_State* state) {
    const std::string name = expect_name(state, argument, enter_method(state, "read"));
    engine::Context& context = context_of(state);
    auto bytes = context.read(name);
    if (!bytes && !name.starts_with('/')) {
        const std::string resolved = context.ask(topic::resolved_input, name);
        if (!resolved.empty()) bytes = context.read(from_root(resolved));
    }
    if (bytes) {
        push_text(state, as_text(*bytes));
        return 1;
    }
    lua_pushnil(state);
    push_text(state, fmt::format("there is no file '{}' beside the source or in the input folder", name));
    return 2;
}

int files(lua_State* state) {
    push_texts(state, host_of(state).input_files(expect_name(state, argument, enter_method(state, "files"))));
    return 1;
}

/// The warning stands at the source: it is kept in the cache, where a script's line would go out of date.
int warn(lua_State* state) {
    context_of(state).warn(std::string(expect_text(state, argument, enter_method(state, "warn"))));
    return 0;
}

/// Only an asset that looks at its platform is built once for each.
int ask_for_platform(lua_State* state) {
    if (!is_text(state, argument) || text_at(state, argument) != "platform") return 0;
    push_text(state, context_of(state).ask(engine::topic::platform));
    return 1;
}

} // namespace

void push_asset(lua_State* state, engine::Context& context, const Particulars& particulars) {
    constexpr luaL_Reg methods[] = {{"start", native<start>}, {"embed", native<embed>}, {"read", native<read>},
                                    {"files", native<files>}, {"warn", native<warn>},   {}};
    lua_newtable(state);
    lua_pushlightuserdata(state, &context);
    luaL_setfuncs(state, methods, 1);
    push_text(state, particulars.name());
    lua_setfield(state, -2, "name");
    push_texts(state, std::span(particulars.captures).subspan(1));
    lua_setfield(state, -2, "captures");

    lua_newtable(state);
    lua_pushlightuserdata(state, &context);
    lua_pushcclosure(state, native<ask_for_platform>, 1);
    lua_setfield(state, -2, "__index");
    lua_setmetatable(state, -2);
}

} // namespace smelt::script::lua
