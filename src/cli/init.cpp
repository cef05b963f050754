#include "base/paths.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/json.hpp"
#include "cli/open_project.hpp"
#include "front/types.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"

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
    std::vector<std::string> written;
    const std::string project_file(project::project_file_name);
    // Beside a script, a smelt.toml would switch the built-in rules on.
    if (!os::find_file("", project_file) && !os::find_file("", std::string(script::script_file_name))) {
        os::write_file(project_file, as_bytes(project_template));
        written.push_back(project_file);
    }
    const project::Extensions extensions(built_in_types(), cache_folder(os::working_folder()), true);
    const project::Config config = extensions.load_config();
    if (!os::is_folder(config.source)) {
        os::make_folders(config.source);
        written.push_back(config.source + '/');
    }
    if (add_to_gitignore({".smelt", config.output, "packs"})) written.emplace_back(".gitignore");

    invocation.console.say(printable(written.empty() ? "This is a project already; nothing was changed."
                                                     : "Wrote " + join(written, ", ") + ". Put art in " +
                                                           config.source + "/ and run `smelt build`."));
    if (invocation.arguments.json) print_json({{"written", written}});
    return exit_success;
}

} // namespace smelt::cli
