#include "cli/arguments.hpp"

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/generate/generate.hpp"
#include "cli/generate/read_syntax.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace smelt::cli {
namespace {

constexpr int most_jobs = 1024;

class Parser {
public:
    Parser() {
        app_.set_version_flag("--version", "smelt " SMELT_VERSION, "Print the version");
        app_.require_subcommand(0, 1);
        app_.footer("Start with `smelt init`, put art in content/, and run `smelt build`.\n"
                    "Exit status: 0 success, 1 some asset failed, 2 bad usage or a mistake in a project file.");
        add_common_flags(app_);
        add_building_commands();
        add_shipping_commands();
        add_cache_commands();
        add_editing_commands();
        add_inspecting_commands();
    }

    Arguments parse(std::span<const std::string> words) {
        try {
            app_.parse(std::vector<std::string>(words.rbegin(), words.rend()));
        } catch (const CLI::Success& help_or_version) {
            app_.exit(help_or_version);
            return {};
        } catch (const CLI::ParseError& error) {
            refuse(error);
        }
        if (!arguments_.command) throw Error("no command given", "`smelt --help` lists them");
        return arguments_;
    }

    Syntax syntax() const {
        Syntax syntax{SMELT_VERSION, syntax_of(app_)};
        for (const CLI::App* command : app_.get_subcommands({})) syntax.commands.push_back(syntax_of(*command));
        return syntax;
    }

private:
    void add_building_commands() {
        command("init", run_init, "Start a project here: smelt.toml, content/ and .gitignore lines")
            .add_option("--dialect", arguments_.dialect, "For that engine's files")
            ->type_name("source|cryengine");

        CLI::App& build = command("build", run_build, "Build what is stale");
        build.footer("Examples:\n  smelt build\n  smelt build content/props --set quality=fast");
        add_paths(build);
        add_project_flags(build);
        add_jobs(build);
        build.add_flag("--force", arguments_.force, "Compile again, whatever is fresh or cached");
        build.add_flag("-n,--dry-run", arguments_.dry_run, "Say what would happen, and write nothing");
        build.add_flag("--once", arguments_.once, "Don't keep watching, even if smelt.lua calls run_again()");
        build.add_flag("--werror", arguments_.werror, "Count an asset with a warning as failed");
        build.add_option("--trace", arguments_.trace, "Write what each thread did, for Perfetto or chrome://tracing")
            ->type_name("FILE");

        CLI::App& watch = command("watch", run_watch, "Build whatever is saved, tell the game, and serve the browser");
        watch.footer("Examples:\n  smelt watch --open\n  smelt watch --notify localhost:7777");
        add_project_flags(watch);
        add_jobs(watch);
        watch.add_flag("--open", arguments_.open, "Show the asset browser");
        watch.add_flag("--poll", arguments_.poll, "Look for changes by scanning, where the system doesn't report them");
        add_repeated(watch, "--notify", arguments_.listeners, "HOST:PORT",
                     "Send changed products' names there; may be repeated");
        watch.add_option("--port", arguments_.port, "Listen on this port, or with 0 on any (default: the last one)")
            ->check(CLI::Range(0, 65535).description(""))
            ->type_name("N");

        CLI::App& convert = command("convert", run_convert, "Convert one file, with no project and no cache");
        convert.footer("Example:\n  smelt convert rock.png -o rock.dds --set format=bc1");
        convert.add_option("IN", arguments_.input, "The source file")->required()->type_name("");
        convert.add_option("-o,--output", arguments_.output, "The file to write; its extension picks the container")
            ->required()
            ->type_name("OUT");
        convert.add_option("--preset", arguments_.preset, "A built-in preset, instead of the one that IN's name picks")
            ->type_name("NAME");
        add_repeated(convert, "--platform", arguments_.platforms, "P", "Use this platform's formats");
        add_set(convert);
        add_jobs(convert);

        CLI::App& clean = command("clean", run_clean, "Remove the products that Smelt wrote; the cache keeps them");
        add_paths(clean);
        add_repeated(clean, "--platform", arguments_.platforms, "P", "Only this platform; may be repeated");
    }

    void add_shipping_commands() {
        CLI::App& pack = command("pack", run_pack, "Build, then write packs to packs/<platform>/");
        pack.footer("Examples:\n  smelt pack\n  smelt pack --patch-from releases/1.0");
        add_project_flags(pack);
        add_jobs(pack);
        pack.add_option("-o,--output", arguments_.output, "Write to DIR/<platform>/ instead")->type_name("DIR");
        pack.add_option("--patch-from", arguments_.patch_from, "Also write patches against the packs in this folder")
            ->type_name("OLD_DIR");
        pack.add_flag("--werror", arguments_.werror, "Count an asset with a warning as failed");

        CLI::App& unpack = command("unpack", run_unpack, "Check a pack, and extract it");
        unpack.add_option("PACK", arguments_.input, "A pack or a patch")->required()->type_name("");
        unpack.add_option("-o,--output", arguments_.output, "The folder to write to")->required()->type_name("DIR");

        CLI::App& stats = command("stats", run_stats, "Sum up sizes, memory and times, and list who uses what");
        add_paths(stats);
        add_project_flags(stats);
        add_choice(stats, "--by", arguments_.by, {"type", "folder", "preset", "pack"}, "Only the sums by that");
        stats.add_option("--top", arguments_.top, "How many rows each list has (default: 10)")
            ->check(CLI::PositiveNumber.description(""))
            ->type_name("N");
        stats.add_flag("--csv", arguments_.csv, "Write a row for each asset, or each sum, for a spreadsheet");
    }

    void add_cache_commands() {
        CLI::App& gc = command("gc", run_gc, "Trim the local cache to its limit, least recently used first");
        gc.footer("Example:\n  smelt gc --max-size 500M");
        gc.add_option("--max-size", arguments_.max_size, "Another limit than the project's, in bytes or with K, M or G")
            ->transform(CLI::AsSizeValue(false).description(""))
            ->type_name("SIZE");
        gc.add_flag("-n,--dry-run", arguments_.dry_run, "Say what would happen, and remove nothing");

        CLI::App& verify =
            command("verify", run_verify, "Compile again and compare with the cache, to prove determinism");
        add_paths(verify);
        add_project_flags(verify);
        add_jobs(verify);
        verify.add_option("--sample", arguments_.sample, "This many assets, at random (default: 50, or all of PATH)")
            ->check(CLI::PositiveNumber.description(""))
            ->type_name("N")
            ->excludes(verify.add_flag("--all", arguments_.all, "Every asset"));
    }

    void add_editing_commands() {
        CLI::App& import = command("import", run_import, "Bring a file into the project, with the files that it needs");
        import.footer("Example:\n  smelt import ~/exports/hero.fbx --to characters --types mesh,skeleton");
        import.add_option("FILE", arguments_.input, "A model, an image or any other source")->required()->type_name("");
        import.add_option("--to", arguments_.output, "The folder among the sources to put it in")->type_name("DIR");
        add_repeated(import, "--types", arguments_.kinds, "LIST",
                     "Only these of mesh, skeleton, animation, material and texture");
        import
            .add_option("--dialect", arguments_.dialect,
                        "Write that engine's files: cryengine (default: the project's)")
            ->type_name("NAME");
        add_choice(import, "--on-clash", arguments_.on_clash, {"ask", "skip", "overwrite"},
                   "What to do if a file exists and differs");
        import.add_flag("-n,--dry-run", arguments_.dry_run, "List what might be written, and write nothing");

        CLI::App& move = command("mv", run_move, "Move a source with its asset file, and mend the references to it");
        move.footer("Example:\n  smelt mv content/rock.png content/terrain/cliff.png");
        move.add_option("PATHS", arguments_.paths, "FROM and TO: files or folders")
            ->required()
            ->expected(2)
            ->type_name("");
        move.add_flag("-n,--dry-run", arguments_.dry_run, "Say what would happen, and write nothing");
    }

    void add_inspecting_commands() {
        CLI::App& status = command("status", run_status, "List each asset as fresh, stale or failed");
        add_paths(status);
        add_project_flags(status);
        status.add_flag("--unmatched", arguments_.unmatched, "List the files that no rule matches instead");

        CLI::App& explain =
            command("explain", run_explain, "Say why an asset was or will be built, and where its settings came from");
        explain.add_option("ASSET", arguments_.paths, "An asset's name or its source")->required()->type_name("");
        add_project_flags(explain);

        CLI::App& deps = command("deps", run_deps, "List what an asset uses, and what uses it");
        deps.footer("Example:\n  smelt deps --dot | dot -Tsvg -o assets.svg");
        deps.add_option("ASSET", arguments_.paths, "An asset's name or its source")->type_name("");
        add_project_flags(deps);
        deps.add_flag("--unused", arguments_.unused, "List the assets that no root reaches instead")
            ->excludes(deps.add_flag("--dot", arguments_.dot, "Write the graph for Graphviz instead"));

        CLI::App& dump = command("dump", run_dump, "Describe any file that Smelt reads or writes");
        dump.add_option("FILE", arguments_.input, "A source or a product")->required()->type_name("");
        dump.add_flag("--frames", arguments_.frames, "Add every frame of a clip, as the runtime samples it");

        CLI::App& compare =
            command("compare", run_compare, "Print the PSNR between two images or textures, by channel");
        compare.footer("Example:\n  smelt compare content/rock.png game/pc/rock.dds -o difference.png");
        compare.add_option("FILES", arguments_.paths, "Two files of one size")->required()->expected(2)->type_name("");
        compare.add_option("-o,--diff", arguments_.output, "Write a picture of the differences")->type_name("PNG");
        compare.add_option("--gain", arguments_.gain, "Multiply the differences in the picture (default: 8)")
            ->type_name("X");
        compare.add_option("--level", arguments_.level, "Compare this mip instead of the top one")
            ->check(CLI::NonNegativeNumber.description(""))
            ->type_name("N");

        CLI::App& options = command("options", run_options, "List the settings and presets of each type of asset");
        options.add_option("TYPE", arguments_.type, "Only this type")->type_name("");
        options.add_flag("--markdown", arguments_.markdown, "Write the reference page");

        CLI::App& generate = command("generate", run_generate, "Print shell completions, the manual page or a schema");
        generate.footer(
            "Examples:\n  source <(smelt generate bash)\n  smelt generate asset-schema > asset.schema.json");
        add_choice(generate, "WHAT", arguments_.type,
                   {"bash", "zsh", "fish", "manual", "project-schema", "folder-schema", "asset-schema"},
                   "The JSON Schemas are of smelt.toml, .smelt.toml and asset files")
            ->required();
    }

    CLI::App& command(const char* name, Command run, const char* summary) {
        CLI::App& command = *app_.add_subcommand(name, summary);
        command.group("Commands")->footer("")->callback([this, run] { arguments_.command = run; });
        add_common_flags(command);
        return command;
    }

    void add_common_flags(CLI::App& app) {
        const char* group = "Options of every command";
        app.add_option("-C", arguments_.folder, "Run as if started in this folder")->type_name("DIR")->group(group);
        app.add_flag("-q,--quiet", arguments_.quiet, "Print only warnings and errors")->group(group);
        app.add_flag("-v,--verbose", arguments_.verbose, "Print more detail")->group(group);
        app.add_flag("--json", arguments_.json, "Print one JSON object on standard output")->group(group);
    }

    void add_paths(CLI::App& app) {
        app.add_option("PATH", arguments_.paths, "Only these files, folders or asset names")->type_name("");
    }

    static void add_repeated(CLI::App& app, const char* flag, std::vector<std::string>& values, const char* type,
                             const char* help) {
        app.add_option(flag, values, help)->allow_extra_args(false)->type_name(type);
    }

    static CLI::Option* add_choice(CLI::App& app, const char* name, std::string& value,
                                   const std::vector<std::string>& choices, const char* help) {
        return app.add_option(name, value, help)
            ->check(CLI::IsMember(choices).description(""))
            ->type_name(join(choices, "|"));
    }

    void add_set(CLI::App& app) {
        add_repeated(app, "--set", arguments_.assignments, "KEY=VALUE",
                     "Override a setting; `smelt options` lists them");
    }

    void add_project_flags(CLI::App& app) {
        add_repeated(app, "--platform", arguments_.platforms, "P", "This platform, not the project's; may be repeated");
        add_set(app);
    }

    void add_jobs(CLI::App& app) {
        app.add_option("-j,--jobs", arguments_.jobs, "Use at most this many threads (default: every core)")
            ->check(CLI::Range(1, most_jobs).description(""))
            ->type_name("N");
    }

    [[noreturn]] void refuse(const CLI::ParseError& error) {
        const auto chosen = app_.get_subcommands();
        const auto extras = app_.remaining(true);
        if (chosen.empty() && !extras.empty() && !extras.front().starts_with('-')) {
            std::vector<std::string> names;
            for (const CLI::App* command : app_.get_subcommands({})) names.push_back(command->get_name());
            throw unknown_name("command", extras.front(), names);
        }
        const std::string command = chosen.empty() ? "" : chosen.front()->get_name() + ' ';
        const std::string see_help = "see `smelt " + command + "--help`";
        if (extras.empty()) throw Error(error.what(), see_help);
        const std::string guess = nearest_flag(chosen.empty() ? app_ : *chosen.front(), extras.front());
        throw Error("unexpected '" + extras.front() + "'", guess.empty() ? see_help : guess);
    }

    static std::string nearest_flag(const CLI::App& command, const std::string& word) {
        if (!word.starts_with("--")) return "";
        std::vector<std::string> flags;
        for (const CLI::Option* option : command.get_options()) {
            for (const std::string& name : option->get_lnames()) flags.push_back("--" + name);
        }
        return did_you_mean(word.substr(0, word.find('=')), flags);
    }

    CLI::App app_{"Smelt turns a folder of source art into game-ready data.", "smelt"};
    Arguments arguments_;
};

} // namespace

Arguments parse_arguments(std::span<const std::string> words) {
    return Parser().parse(words);
}

Syntax command_line_syntax() {
    return Parser().syntax();
}

} // namespace smelt::cli
