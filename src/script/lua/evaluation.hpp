#pragma once

#include "script/lua/declared.hpp"
#include "script/lua/vm.hpp"

namespace smelt::script::lua {

/// The one run of smelt.lua, in the main process. Its Lua state lives on for the script's own resolvers.
/// Any thread may call.
class Evaluation final : private Host {
public:
    /// Throws Error, at the script's line, if it fails.
    Evaluation(const std::string& path, Setup setup);

    const std::string& path() const { return path_; }
    const Declared& result() const { return declared_; }

    Capture capture_processors(std::span<const int> processors) const;

    /// From the project's root. Throws Error if the resolver fails or finds nothing.
    std::string input_path(const std::string& name) const;

    /// The same, where finding nothing is no error.
    std::optional<std::string> optional_input_path(const std::string& name) const;

    /// From the output folder, and not checked. Throws Error if the resolver fails.
    std::string output_path(const std::string& name) const;

private:
    /// Without a path, `complaint` is what a script's own resolver had to say.
    struct Lookup {
        std::optional<std::string> path;
        std::string complaint;
    };

    void run(lua_State* state);
    Lookup look_up(const Resolver& resolver, const std::string& name) const;
    Lookup call_resolver(const Resolver& resolver, const std::string& name) const;
    std::string below_input(const std::string& path) const;

    std::optional<std::string> read(const std::string& path) override;
    void note_read(const std::string& path) override;
    std::optional<std::string> environment_variable(const std::string& name) override;
    std::vector<std::string> input_files(const std::string& glob) override { return declared_.tree->matching(glob); }
    std::optional<std::string> find_input(const std::string& name) override { return declared_.tree->find(name); }
    Declared* declared() override { return running_ ? &declared_ : nullptr; }

    std::string path_;
    Declared declared_;
    bool running_ = true;
    mutable std::mutex mutex_;
    mutable Vm vm_;
};

} // namespace smelt::script::lua
