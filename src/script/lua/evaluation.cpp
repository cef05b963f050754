#include "script/lua/evaluation.hpp"

#include "base/paths.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"
#include "os/process.hpp"
#include "script/lua/library.hpp"
#include "script/lua/stack.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::script::lua {
namespace {

/// Workers have the project's limit; the main process has only this.
constexpr std::size_t memory_limit = std::size_t{1} << 30;

Error no_path(const Resolver& resolver, const std::string& name, const std::string& complaint) {
    return Error(resolver.place, fmt::format("the resolver gives no path for '{}'", name), complaint);
}

} // namespace

Evaluation::Evaluation(const std::string& path, Setup setup)
    : path_(path), declared_(std::move(setup)), vm_(*this, memory_limit) {
    vm_.set_time_limit(declared_.time_limit());
    try {
        vm_.protect([&](lua_State* state) { run(state); });
    } catch (const Error& error) {
        throw error.at({path});
    }
    running_ = false;

    std::vector<std::string>& files = declared_.declarations.files;
    std::ranges::sort(files);
    files.erase(std::ranges::unique(files).begin(), files.end());
}

void Evaluation::run(lua_State* state) {
    constexpr int env = 1;
    open_library(state);
    push_env(state, declared_.setup);
    lua_pushvalue(state, env);
    lua_setglobal(state, "env");

    note_read(path_);
    push_chunk(state, as_text(os::read_file(path_)), path_);
    lua_call(state, 0, 0);

    lua_getglobal(state, "env");
    if (!lua_rawequal(state, -1, env))
        throw Error("the script replaces env", "set its keys, as in env.input = \"art\"");
    for (const Rule& rule : declared_.rules) {
        if (!rule.inputs.empty() || !rule.stages.empty()) continue;
        throw Error(rule.place, fmt::format("the rule for '{}' has no stages", rule.pattern.text()), "add :from()");
    }
}

Capture Evaluation::capture_processors(std::span<const int> processors) const {
    const std::lock_guard lock(mutex_);
    Capture result;
    vm_.protect([&](lua_State* state) { result = capture(state, processors); });
    return result;
}

std::string Evaluation::input_path(const std::string& name) const {
    const Resolver& resolver = declared_.input_resolver;
    const Lookup found = look_up(resolver, name);
    if (found.path) return below_input(*found.path);
    throw resolver.kind == Resolver::Kind::Flatten ? declared_.tree->absence(name)
                                                   : no_path(resolver, name, found.complaint);
}

std::optional<std::string> Evaluation::optional_input_path(const std::string& name) const {
    const Lookup found = look_up(declared_.input_resolver, name);
    return found.path ? std::optional(below_input(*found.path)) : std::nullopt;
}

std::string Evaluation::output_path(const std::string& name) const {
    Lookup found = look_up(declared_.output_resolver, name);
    if (!found.path) throw no_path(declared_.output_resolver, name, found.complaint);
    return std::move(*found.path);
}

Evaluation::Lookup Evaluation::look_up(const Resolver& resolver, const std::string& name) const {
    switch (resolver.kind) {
    case Resolver::Kind::Passthrough: return {name};
    case Resolver::Kind::Namespace: return {namespace_path(name)};
    case Resolver::Kind::Flatten: return {declared_.tree->find(name)};
    case Resolver::Kind::Function: break;
    }
    try {
        return call_resolver(resolver, name);
    } catch (const Error& error) {
        throw error.at(resolver.place);
    }
}

Evaluation::Lookup Evaluation::call_resolver(const Resolver& resolver, const std::string& name) const {
    const std::lock_guard lock(mutex_);
    Lookup found;
    vm_.reset_clock();
    vm_.protect([&](lua_State* state) {
        lua_rawgeti(state, LUA_REGISTRYINDEX, resolver.function);
        push_text(state, name);
        lua_call(state, 1, 2);
        if (lua_toboolean(state, 1)) found.path = expect_name(state, 1, "the resolver's result");
        if (is_text(state, 2)) found.complaint = text_at(state, 2);
    });
    return found;
}

std::string Evaluation::below_input(const std::string& path) const {
    std::string joined = join_path(declared_.tree->folder(), path);
    // Normalising costs more than all the rest of making an asset.
    const bool is_normal = stays_inside(path) && path.find('\\') == path.npos;
    return is_normal ? joined : normal_path(joined);
}

std::optional<std::string> Evaluation::read(const std::string& path) {
    const auto found = os::find_file("", path);
    note_read(found.value_or(path));
    return found ? std::optional(std::string(as_text(os::read_file(*found)))) : std::nullopt;
}

void Evaluation::note_read(const std::string& path) {
    if (running_) declared_.declarations.files.push_back(normal_path(path));
}

std::optional<std::string> Evaluation::environment_variable(const std::string& name) {
    return os::environment_variable(name.c_str());
}

} // namespace smelt::script::lua
