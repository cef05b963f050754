#pragma once

#include "engine/compiler.hpp"

namespace smelt::script {

/// A compiler or an importer of a plugin.
struct PluginPart {
    /// Has a definition and no `compile`. An importer's options are only its own.
    engine::Compiler compiler;
    /// In lower case, with the dot. Such files are its assets where no rule says otherwise.
    std::vector<std::string> extensions;
    /// For an importer, the type that it hands its result to: its assets are of that type, with that type's settings
    /// and presets besides its own. Empty for a compiler.
    std::string imports_for;
    /// For an importer, the kinds of asset that a file of its may give, such as "texture" or "mesh".
    std::vector<std::string> asset_kinds;
};

/// The word that makes `smelt` a process that loads one plugin and describes it.
constexpr std::string_view describe_plugin_word = "--describe-plugin";

/// What a plugin offers, without loading it into this process. `cache_folder` keeps the description under the
/// library's digest, unless `read_only`. Throws Error if it isn't a plugin that this release can use.
std::vector<PluginPart> describe_plugin(const std::string& path, const std::string& cache_folder, bool read_only);

/// The whole life of the process that `describe_plugin` starts.
[[noreturn]] void serve_plugin_description(const std::string& path);

/// In a worker: the `compile` for a definition whose loader is "plugin". An importer's derives its type's action
/// with every setting that isn't its own.
std::function<void(engine::Context&)> load_plugin_part(const std::string& definition);

} // namespace smelt::script
