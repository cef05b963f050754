#pragma once

#include "project/config.hpp"
#include "script/script.hpp"

namespace smelt::project {

/// The code that a project brings: its script and its plugins. The working folder is the project's root.
class Extensions {
public:
    /// Runs smelt.lua, if there is one, and has the plugins described. Throws Error at the line of a mistake.
    /// In a Dagor project, the script's inputs are in the folder that `dagor_sources` gives.
    Extensions(engine::Compilers built_in, const std::string& cache_folder, bool read_only,
               const std::function<std::string()>& dagor_sources = {});
    Extensions(const Extensions&) = delete;

    /// The defaults, with the plugins' types.
    Config built_in_config() const { return project::built_in_config(compilers_, plugin_types_); }

    /// Reads smelt.toml, if there is one, and lets the script's `env` override it. The result points into this.
    Config load_config() const;

    /// Null without smelt.lua.
    std::unique_ptr<script::Script> script;
    /// From the root, or absolute.
    std::vector<std::string> plugin_files;

private:
    void add_plugin(const script::Stated& path, const std::string& cache_folder, bool read_only);

    std::optional<TomlNode> document_;
    bool is_dagor_ = false;
    std::vector<engine::Compiler> compilers_;
    std::vector<PluginType> plugin_types_;
};

} // namespace smelt::project
