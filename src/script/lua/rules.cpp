// `build` and the methods that add stages to its rule.

#include "base/patterns.hpp"
#include "base/text.hpp"
#include "script/lua/declared.hpp"
#include "script/lua/library.hpp"
#include "script/lua/stack.hpp"
#include "script/lua/vm.hpp"

#include <fmt/core.h>

namespace smelt::script::lua {
namespace {

/// Stops an endless loop around `build` before it has filled the memory.
constexpr std::size_t most_rules = 100'000;

constexpr const char* rule_metatable = "rule_metatable";

/// In the registry: the position of the rule behind each table that `build` returned.
constexpr const char* rule_positions = "smelt.rules";

/// Returns whether the text uses any.
bool check_captures(const Rule& rule, std::string_view text) {
    const auto highest = highest_capture(text);
    if (highest > rule.pattern.capture_count()) {
        throw Error(fmt::format("'{}' uses ${}, but the pattern '{}' has {}", text, *highest, rule.pattern.text(),
                                count_of(rule.pattern.capture_count(), "capture")));
    }
    return highest.has_value();
}

int build(lua_State* state) {
    std::vector<Rule>& rules = declared_in(state, "build()").rules;
    if (rules.size() == most_rules) throw Error(fmt::format("there are more than {} rules", most_rules));
    Rule rule{current_place(state), RulePattern(expect_name(state, 1, "the pattern"))};
    const bool has_priority = lua_type(state, 2) == LUA_TNUMBER;
    if (has_priority) rule.priority = lua_tonumber(state, 2);
    rule.byproducts = expect_names(state, has_priority ? 3 : 2, lua_gettop(state), "a by-product's name");
    for (const std::string& name : rule.byproducts) check_captures(rule, name);

    lua_newtable(state);
    push_internal(state, rule_metatable);
    lua_setmetatable(state, -2);
    luaL_getsubtable(state, LUA_REGISTRYINDEX, rule_positions);
    lua_pushvalue(state, -2);
    lua_pushinteger(state, std::ssize(rules));
    lua_rawset(state, -3);
    lua_pop(state, 1);
    rules.push_back(std::move(rule));
    return 1;
}

Rule& own_rule(lua_State* state, std::string_view method) {
    std::vector<Rule>& rules = declared_in(state, fmt::format("{}()", method)).rules;
    luaL_checkany(state, 1);
    luaL_getsubtable(state, LUA_REGISTRYINDEX, rule_positions);
    lua_pushvalue(state, 1);
    if (lua_rawget(state, -2) == LUA_TNIL) {
        throw Error(fmt::format("{} is a method of a rule", method), fmt::format("write :{}, with a colon", method));
    }
    Rule& rule = rules.at(lua_tointeger(state, -1));
    lua_pop(state, 2);
    return rule;
}

int return_rule(lua_State* state) {
    lua_settop(state, 1);
    return 1;
}

int add_stage(lua_State* state, Rule& rule, auto work) {
    const int number = static_cast<int>(rule.stages.size()) + (rule.inputs.empty() ? 1 : 2);
    rule.stages.push_back({number, current_place(state), std::move(work)});
    return return_rule(state);
}

int add_from(lua_State* state) {
    Rule& rule = own_rule(state, "from");
    if (!rule.stages.empty()) throw Error("from() must be the first stage", "stages run in the order written");
    for (std::string& name : expect_names(state, 2, std::max(lua_gettop(state), 2), "the name given to from()")) {
        check_captures(rule, name);
        rule.inputs.push_back(std::move(name));
    }
    return return_rule(state);
}

int add_using(lua_State* state) {
    Rule& rule = own_rule(state, "using");
    if (!lua_isfunction(state, 2)) {
        throw wrong_type(state, 2, "the processor given to using()", "a function", "define it above the rule");
    }
    lua_pushvalue(state, 2);
    rule.processors.push_back(luaL_ref(state, LUA_REGISTRYINDEX));
    return add_stage(state, rule, UsingStage{static_cast<std::uint32_t>(rule.processors.size() - 1)});
}

std::vector<std::string> read_arguments(lua_State* state, int list) {
    if (!list_length(state, list)) {
        throw Error("run() takes the program's arguments as a list without gaps", "write {'-o', '$(Output)'}");
    }
    std::vector<std::string> arguments;
    for_each_entry(state, list, [&](int, int argument) {
        if (!lua_isstring(state, argument)) throw wrong_type(state, argument, "a program's argument", "a string");
        arguments.emplace_back(text_at(state, argument));
    });
    return arguments;
}

void read_run_options(lua_State* state, int table, RunStage& run) {
    for_each_entry(state, table, [&](int key_index, int value) {
        const std::string_view key = expect_text(state, key_index, "the name of an option of run()");
        if (key == "depfile") {
            run.depfile = expect_name(state, value, key);
        } else if (key == "time_limit") {
            run.time_limit = expect_seconds(state, value, key);
        } else if (key == "check_status" || key == "capture_output") {
            if (!lua_isboolean(state, value)) throw wrong_type(state, value, key, "true or false");
            (key == "check_status" ? run.check_status : run.capture_output) = lua_toboolean(state, value);
        } else {
            const std::vector<std::string> keys{"depfile", "time_limit", "check_status", "capture_output"};
            throw unknown_name("option of run()", key, keys);
        }
    });
}

int add_run(lua_State* state) {
    constexpr int program = 2, arguments = 3;
    Rule& rule = own_rule(state, "run");
    RunStage run{expect_name(state, program, "the program given to run()"), read_arguments(state, arguments)};
    int last = lua_gettop(state);
    if (last > arguments && lua_istable(state, last) && !list_length(state, last)) read_run_options(state, last--, run);
    run.outputs = expect_names(state, arguments + 1, last, "an output of run()");
    if (run.outputs.empty() && !run.capture_output) {
        throw Error("run() names no output", "list the files that the program writes, or add {capture_output = true}");
    }
    return add_stage(state, rule, std::move(run));
}

Value read_setting(lua_State* state, int index, const std::string& what) {
    if (lua_isboolean(state, index)) return lua_toboolean(state, index) != 0;
    if (lua_isinteger(state, index)) return std::int64_t{lua_tointeger(state, index)};
    if (is_text(state, index)) return std::string(text_at(state, index));
    if (lua_isnumber(state, index)) return lua_tonumber(state, index);
    if (!list_length(state, index)) throw wrong_type(state, index, what, "a flag, a number, a string or a list");

    std::vector<double> numbers;
    std::vector<std::string> texts;
    for_each_entry(state, index, [&](int, int item) {
        if (lua_type(state, item) == LUA_TNUMBER) return numbers.push_back(lua_tonumber(state, item));
        texts.emplace_back(expect_text(state, item, "an item of " + what));
    });
    if (!numbers.empty() && !texts.empty()) throw Error(what + " mixes numbers and strings");
    return numbers.empty() ? Value(std::move(texts)) : Value(std::move(numbers));
}

int add_compile(lua_State* state) {
    constexpr int type = 2, settings = 3;
    Rule& rule = own_rule(state, "compile");
    CompileStage compile{expect_name(state, type, "the type given to compile()")};
    if (lua_isnoneornil(state, settings)) return add_stage(state, rule, std::move(compile));
    if (!lua_istable(state, settings)) throw wrong_type(state, settings, "the settings of compile()", "a table");

    for_each_entry(state, settings, [&](int key_index, int value_index) {
        const std::string key(expect_text(state, key_index, "a setting's name"));
        const Value& value = compile.given.values[key] = read_setting(state, value_index, "the setting '" + key + "'");
        if (const auto* text = std::get_if<std::string>(&value)) compile.uses_captures |= check_captures(rule, *text);
        if (const auto* texts = std::get_if<std::vector<std::string>>(&value)) {
            for (const std::string& text : *texts) compile.uses_captures |= check_captures(rule, text);
        }
    });
    return add_stage(state, rule, std::move(compile));
}

constexpr std::array methods{luaL_Reg{"from", native<add_from>}, luaL_Reg{"using", native<add_using>},
                             luaL_Reg{"run", native<add_run>}, luaL_Reg{"compile", native<add_compile>}};

int find_method(lua_State* state) {
    const std::string_view wanted = expect_text(state, 2, "a stage's name");
    std::vector<std::string> names;
    for (const luaL_Reg& method : methods) {
        if (names.emplace_back(method.name) != wanted) continue;
        lua_pushcfunction(state, method.func);
        return 1;
    }
    throw unknown_name("stage", wanted, names);
}

} // namespace

void open_rules(lua_State* state) {
    lua_register(state, "build", native<build>);
    lua_newtable(state);
    lua_pushcfunction(state, native<find_method>);
    lua_setfield(state, -2, "__index");
    set_internal(state, rule_metatable);
}

} // namespace smelt::script::lua
