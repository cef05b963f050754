#pragma once

#include "engine/context.hpp"
#include "engine/from_root.hpp"
#include "script/lua/plan.hpp"
#include "script/lua/vm.hpp"

namespace smelt::script::lua {

/// One of the values that flow from stage to stage.
struct Item {
    Bytes bytes;
    /// From the project's root, while the bytes are that file's.
    std::string path;
    /// Any other Lua value: a reference in the registry, and what it is, for messages.
    int value = LUA_NOREF;
    std::string description;

    bool is_bytes() const { return value == LUA_NOREF; }
};

using Items = std::vector<Item>;

using engine::from_root;

inline Place from_root(const Place& place) {
    return {from_root(place.file), place.line};
}

/// A rule's Lua functions, restored in a fresh state for one action.
class Processors final : private Host {
public:
    Processors(engine::Context& context, const Plan& plan, const Particulars& particulars);

    /// Throws Error at the script's line.
    Items run(const UsingStage& stage, Items inputs);

private:
    void protect(const std::function<void(lua_State*)>& body);

    std::optional<std::string> read(const std::string& path) override;
    void note_read(const std::string& path) override;
    std::optional<std::string> environment_variable(const std::string& name) override;
    std::vector<std::string> input_files(const std::string& glob) override;
    std::optional<std::string> find_input(const std::string& name) override;

    engine::Context& context_;
    Vm vm_;
    /// References in the registry.
    int functions_ = LUA_NOREF;
    int asset_ = LUA_NOREF;
};

/// Pushes the `asset` that processors get.
void push_asset(lua_State* state, engine::Context& context, const Particulars& particulars);

} // namespace smelt::script::lua
