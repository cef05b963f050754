#include "project/keys.hpp"

#include "project/config.hpp"

#include <algorithm>

namespace smelt::project {
namespace {

using Texts = std::vector<std::string>;
using Tables = std::vector<Settings>;

Option type_key() {
    return {"type", "", "The type of asset: one of those that `smelt options` lists"};
}

Option preset_key() {
    return {"preset", "", "Replaces the preset that the file's name would pick"};
}

Option ignore_key() {
    return {"ignore", false, "Makes no asset"};
}

Option rule_key() {
    return {"rule", Tables(), "A file follows the first rule that matches it"};
}

} // namespace

const Keys& project_keys() {
    static const Keys keys = [] {
        const Config usual;
        return Keys{{"dialect", "", "The engine whose own files say what to build", {"cryengine", "dagor", "source"}},
                    {"source", usual.source, "The folder of sources"},
                    {"output", usual.output, "Products go in <output>/<platform>/"},
                    {"platforms", usual.default_platforms, "What is built when the command line names no platform"},
                    {"roots", Texts(), "Names, folders or globs. Only these assets are built, with all that they use"},
                    {"plugins", Texts(), "Shared libraries that add types, from the project's root"},
                    {"limits", Tables(), "Time, memory and the cache's size"},
                    {"import", Tables(), "What `smelt import` does with files that exist"},
                    {"platform", Tables(), "Platforms by name, with their settings"},
                    {"preset", Tables(), "Bundles of settings, by name"},
                    rule_key(),
                    {"remote", Tables(), "The team cache and the farm"}};
    }();
    return keys;
}

const Keys& source_project_keys() {
    static const Keys keys{
        {"studiomdl", Texts{"studiomdl"}, "The command that compiles models"},
        {"maretf", false, "`true`, or a command, has maretf make the textures"},
        {"after_convert", Tables(), "A command to run after each conversion, or one for each type"},
        {"vtfOptions", Tables(), "Every texture's options, unless its .mca file sets them"},
        {"sync_times", false, "Gives an asset's content and game files one time, as Mod Companion expects"},
        {"texture_keys", Texts(), "Further material parameters that name textures"},
        {"adopt_existing", false, "Replaces game files that other tools made"}};
    return keys;
}

const Keys& limit_keys() {
    static const Keys keys{
        {"seconds", Limits().seconds, "A compiler or a tool that runs longer fails its asset"},
        {"worker_memory_mb", 0.0, "A worker process that needs more fails its asset. By default, the machine's memory"},
        {"memory_budget_mb", 0.0, "Assets run side by side only while their estimates fit in this"},
        {"cache_mb", static_cast<double>(Limits().cache_size >> 20), "The local cache is trimmed to stay within this"}};
    return keys;
}

const Keys& import_keys() {
    static const Keys keys{
        {"on_clash", Importing().on_clash, "If a file exists and differs", {"ask", "skip", "overwrite"}},
        {"checkout", Texts(), "A program and its first arguments, which the files about to be overwritten follow"}};
    return keys;
}

const Keys& folder_keys() {
    static const Keys keys{{"inherit", true, "Whether the rules of the folders above, and of smelt.toml, apply here"},
                           rule_key()};
    return keys;
}

const Keys& platform_keys() {
    static const Keys keys{{"like", "", "The platform whose settings it takes over"}};
    return keys;
}

const Keys& preset_keys() {
    static const Keys keys{{"like", "", "The preset that it starts from"}, type_key()};
    return keys;
}

const Keys& rule_keys() {
    static const Keys keys{
        {"match", Texts(), "Globs, relative to the source folder or to the .smelt.toml"},
        {"regex", "", "Instead of `match`: an RE2 expression for the whole path. $1 in any text is its first group"},
        type_key(),
        preset_key(),
        {"name", "", "The asset's name, relative to the rule's folder"},
        {"continue", false, "Lets the next matching rule make another asset from the file"},
        ignore_key()};
    return keys;
}

const Keys& asset_file_keys() {
    static const Keys keys{type_key(),
                           preset_key(),
                           {"source", "", "Makes an asset of its own from this file, relative to the asset file"},
                           {"part_of", "", "The model that holds what it adjusts, relative to the asset file"},
                           {"id", "", "A text that no other asset file of the project has"},
                           ignore_key()};
    return keys;
}

std::vector<std::string> names_of(std::span<const Option> keys) {
    std::vector<std::string> names(keys.size());
    std::ranges::transform(keys, names.begin(), &Option::name);
    return names;
}

} // namespace smelt::project
