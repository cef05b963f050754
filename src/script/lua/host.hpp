#pragma once

#include <optional>
#include <string>
#include <vector>

namespace smelt::script::lua {

struct Declared;

/// What Lua code sees of the world: the disk itself in the main process, and an action's context in a worker.
/// Paths start at the project's root.
class Host {
public:
    virtual ~Host() = default;

    virtual std::optional<std::string> read(const std::string& path) = 0;

    /// Lua's own library is about to read this file.
    virtual void note_read(const std::string& path) = 0;

    virtual std::optional<std::string> environment_variable(const std::string& name) = 0;

    /// As `InputTree::matching` and `InputTree::find`.
    virtual std::vector<std::string> input_files(const std::string& glob) = 0;
    virtual std::optional<std::string> find_input(const std::string& name) = 0;

    /// Where rules and roots go. Null except while smelt.lua itself runs.
    virtual Declared* declared() { return nullptr; }
};

} // namespace smelt::script::lua
