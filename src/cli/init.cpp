#include "base/paths.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/json.hpp"
#include "cli/open_project.hpp"
#include "front/dialects.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"

#include <fmt/core.h>

namespace smelt::cli {
namespace {

constexpr std::string_view project_template =
    R"(# This file marks the root of a Smelt project. It works as it is: built-in rules cover every kind of file that
# Smelt reads. `smelt options` lists the settings, and `smelt explain FILE` shows which of them apply.

# source = "content"      # where people keep their art
# output = "game"         # products land in game/<platform>/
# platforms = ["pc"]

# A platform of your own:
#
# [platform.handheld]
# like = "pc"

# A preset names a bundle of settings:
#
# [preset.terrain]
# like = "color"
# format = "bc1"
# platform.handheld.max_size = 1024

# A file follows the first rule that matches it. A .smelt.toml in any source folder may hold more rules.
#
# [[rule]]
# match = "terrain/**/*.png"
# preset = "terrain"
#
# [[rule]]
# match = "**/*.json"
# type = "copy"
)";

constexpr std::string_view source_template =
    R"toml(# This file marks the root of a Source project: Smelt builds content/<mod>/ into game/<mod>/.
dialect = "source"

# The game's own model compiler, for .qc files:
# studiomdl = ["wine", "game/bin/studiomdl.exe"]

# maretf = true           # in place of Smelt's own texture compiler
# sync_times = true       # if the team also runs Mod Companion
# adopt_existing = true   # replace the game files that other tools made from this content

# For every texture, unless its .mca file says otherwise:
#
# [vtfOptions]
# version = "7.5"

# After each conversion:
#
# [after_convert]
# texture = ["tools/tell-game", "mat_reloadtexture $(Name)"]
)toml";

constexpr std::string_view cryengine_template =
    R"(# This file marks the root of a CRYENGINE project, whose .cryasset files say what to build.
dialect = "cryengine"

# source = "content"      # the asset folder
# output = "game"         # products land in game/<platform>/
)";

/// Returns whether it had to.
bool write_project_file(const std::string& dialect) {
    const std::string file(project::project_file_name);
    // Beside a script, a smelt.toml would switch the built-in rules on.
    if (os::find_file("", file) || os::find_file("", std::string(script::script_file_name))) return false;
    os::write_file(file, as_bytes(dialect == "source"      ? source_template
                                  : dialect == "cryengine" ? cryengine_template
                                                           : project_template));
    return true;
}

/// Gives each mod that the game folder has its content folder, unless there is content already.
void make_mod_folders(const project::Config& config, std::vector<std::string>& written) {
    std::vector<std::string> mods;
    if (!os::is_folder(config.output)) {
        os::make_folders(config.output);
        written.push_back(config.output + '/');
    }
    for (const os::FolderEntry& entry : os::list_folder(config.output)) {
        if (os::find_file(config.output, entry.name + "/gameinfo.txt")) mods.push_back(entry.name);
    }
    if (!os::list_folder(config.source).empty()) return;
    for (const std::string& mod : mods) {
        os::make_folders(written.emplace_back(join_path(config.source, mod) + "/materialsrc/"));
    }
}

/// Returns whether any line was missing.
bool add_to_gitignore(const std::vector<std::string>& folders) {
    const auto file = os::InputFile::if_present(".gitignore");
    const Bytes bytes = file ? file->read_all() : Bytes();
    const std::string_view text = as_text(bytes);
    const std::string_view line_end = text.find("\r\n") == text.npos ? "\n" : "\r\n";

    std::string added;
    for (const std::string& folder : folders) {
        const auto names_it = [&](std::string_view line) { return trim(line, " /\r\xef\xbb\xbf") == folder; };
        if (stays_inside(folder) && std::ranges::none_of(split(text, '\n'), names_it)) {
            (added += '/' + folder + '/') += line_end;
        }
    }
    if (added.empty()) return false;
    if (!text.empty() && !text.ends_with('\n')) added.insert(0, line_end);
    os::append_to_file(".gitignore", as_bytes(added));
    return true;
}

} // namespace

int run_init(Invocation& invocation) {
    const std::string& given = invocation.arguments.dialect;
    const std::string dialect = given.empty() ? "" : project::dialect_name(given);
    if (dialect == "dagor" || (dialect.empty() && !os::find_file("", "smelt.toml") &&
                               os::find_file("", std::string(project::dagor_file_name)))) {
        throw Error("a Dagor project needs no set-up", "run `smelt build` beside its application.blk");
    }
    std::vector<std::string> written;
    if (write_project_file(dialect)) written.emplace_back(project::project_file_name);
    const project::Extensions extensions = load_extensions(cache_folder(os::working_folder()), true);
    const project::Config config = load_config(extensions);
    if (!dialect.empty() && config.dialect != dialect) {
        throw Error("this is a project of another kind already",
                    fmt::format("to change that, put dialect = \"{}\" at the top of smelt.toml", dialect));
    }
    if (!os::is_folder(config.source)) {
        os::make_folders(config.source);
        written.push_back(config.source + '/');
    }
    // People commit files in a Source project's game folder, so builds list what they derive instead.
    const bool is_source = config.dialect == "source";
    if (is_source) make_mod_folders(config, written);
    if (add_to_gitignore({".smelt", is_source ? "" : config.output, "packs"})) written.emplace_back(".gitignore");

    invocation.console.say(printable(written.empty() ? "This is a project already; nothing was changed."
                                                     : fmt::format("Wrote {}. Put art in {}/{} and run `smelt build`.",
                                                                   join(written, ", "), config.source,
                                                                   is_source ? "<mod>/materialsrc/" : "")));
    if (invocation.arguments.json) print_json({{"written", written}});
    return exit_success;
}

} // namespace smelt::cli
