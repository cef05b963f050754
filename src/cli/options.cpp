#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/json.hpp"
#include "cli/open_project.hpp"
#include "front/dialects.hpp"
#include "front/explain.hpp"
#include "front/types.hpp"
#include "model/read/read.hpp"
#include "os/folders.hpp"
#include "project/shipping.hpp"

#include <fmt/core.h>

#include <cmath>

namespace smelt::cli {
namespace {

using Lines = std::vector<std::vector<std::string>>;

/// Each built-in preset or platform that concerns the compiler, with its settings as TOML would spell them.
template <typename T>
Lines spell_out(const std::map<std::string, T>& named, const engine::Compiler& compiler) {
    Lines rows;
    for (const auto& [name, definition] : named) {
        std::vector<std::string> settings;
        for (const project::Setting& setting : definition.settings) {
            if (!find_option(compiler.options, setting.key)) continue;
            const std::string prefix = setting.platform.empty() ? "" : "platform." + setting.platform + '.';
            settings.push_back(prefix + setting.key + " = " + to_string(setting.value));
        }
        if constexpr (std::is_same_v<T, project::Preset>) {
            if (definition.compiler == &compiler) rows.push_back({name, join(settings, ", ")});
        } else if (!settings.empty()) {
            rows.push_back({name, join(settings, ", ")});
        }
    }
    return rows;
}

struct Importer {
    std::vector<std::string> extensions;
    std::vector<std::string> kinds;
};

/// Those that read files for a type.
std::vector<Importer> importers_of(const engine::Compiler& compiler, const project::Config& config) {
    std::vector<Importer> found;
    for (const model::Importer& importer : model::importers()) {
        if (compiler.type == "model") found.push_back({importer.extensions, importer.asset_kinds});
    }
    for (const project::PluginType& added : config.plugin_types) {
        if (added.imports_for == compiler.type) found.push_back({added.extensions, added.asset_kinds});
    }
    return found;
}

Lines spell_out(std::span<const Importer> importers) {
    Lines rows;
    for (const Importer& importer : importers)
        rows.push_back({join(importer.extensions, " "), join(importer.kinds, ", ")});
    return rows;
}

Json describe_with_importers(const engine::Compiler& compiler, const project::Config& config) {
    Json json = describe_type(compiler, config);
    for (const auto& [extensions, kinds] : importers_of(compiler, config)) {
        json["importers"].push_back({{"extensions", extensions}, {"types", kinds}});
    }
    return json;
}

void print_options(std::span<const Option> options) {
    for (const Option& option : options) {
        fmt::print("\n  {} = {}\n      {}\n      Takes {}\n", option.name, to_string(option.fallback), option.help,
                   option.allowed());
    }
}

void print_text(const engine::Compiler& compiler, const project::Config& config) {
    fmt::print("type = \"{}\": {}\n", compiler.type, compiler.summary);
    print_options(compiler.options);
    for (auto [title, rows] : {std::pair("Importers", spell_out(importers_of(compiler, config))),
                               std::pair("Presets", spell_out(config.presets, compiler)),
                               std::pair("Platforms", spell_out(config.platforms, compiler))}) {
        if (!rows.empty()) fmt::print("\n  {}\n", title);
        for (auto& row : rows) row.back() = row.back().empty() ? "the defaults" : row.back();
        print_table(rows, "    ");
    }
    fmt::print("\n");
}

void print_markdown_table(const std::vector<std::string>& titles, const Lines& rows) {
    if (rows.empty()) return;
    fmt::print("\n| {} |\n|{}|\n", join(titles, " | "), join(std::vector<std::string>(titles.size(), "---"), "|"));
    for (const auto& row : rows) {
        for (const std::string& cell : row) {
            fmt::print("| ");
            for (const char c : cell) fmt::print("{}{}", c == '|' ? "\\" : "", c);
            fmt::print(" ");
        }
        fmt::print("|\n");
    }
}

std::string code(const std::string& text) {
    return '`' + text + '`';
}

void print_markdown_options(std::span<const Option> options) {
    Lines rows;
    for (const Option& option : options)
        rows.push_back({code(option.name), code(to_string(option.fallback)), option.allowed(), option.help});
    print_markdown_table({"Setting", "Default", "Values", "Meaning"}, rows);
}

void print_shipping(bool as_markdown) {
    fmt::print("{}\n", as_markdown ? "\n## Every type" : "Every type");
    (as_markdown ? print_markdown_options : print_options)(project::shipping_options());
}

void print_markdown(const engine::Compiler& compiler, const project::Config& config) {
    fmt::print("\n## `{}`\n\n{}.\n", compiler.type, compiler.summary);
    print_markdown_options(compiler.options);
    print_markdown_table({"Importer for", "Makes"}, spell_out(importers_of(compiler, config)));
    for (auto [title, rows] : {std::pair("Preset", spell_out(config.presets, compiler)),
                               std::pair("Platform", spell_out(config.platforms, compiler))}) {
        for (auto& row : rows) row = {code(row.front()), row.back().empty() ? "The defaults" : code(row.back())};
        print_markdown_table({title, "Settings"}, rows);
    }
}

} // namespace

int run_options(Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    // The reference page is the same wherever it is written, but otherwise a project's plugins belong in the list.
    std::unique_ptr<project::Extensions> extensions;
    if (!arguments.markdown && project::find_root(os::working_folder())) {
        try {
            extensions.reset(new auto(front::load_extensions(cache_folder(enter_project()), true)));
        } catch (const Error& error) {
            invocation.console.report({Severity::Warning, error.diagnostic().place, error.what()});
        }
    }
    const project::Config config =
        extensions ? extensions->built_in_config() : project::built_in_config(built_in_types());
    const engine::Compiler* named = arguments.type.empty() ? nullptr : &compiler_for(config.compilers, arguments.type);
    std::vector<std::reference_wrapper<const engine::Compiler>> chosen;
    for (const engine::Compiler& compiler : config.compilers) {
        if (named ? &compiler == named : !compiler.internal) chosen.emplace_back(compiler);
    }

    if (arguments.json) {
        Json types = Json::array();
        for (const engine::Compiler& compiler : chosen) types.push_back(describe_with_importers(compiler, config));
        print_json({{"types", std::move(types)}});
        return exit_success;
    }
    if (arguments.markdown) {
        fmt::print("# Settings\n\nEvery type of asset, with its settings and built-in presets. "
                   "`smelt options --markdown` writes this page.\n");
    }
    for (const engine::Compiler& compiler : chosen) {
        (arguments.markdown ? print_markdown : print_text)(compiler, config);
    }
    if (!named) print_shipping(arguments.markdown);
    return exit_success;
}

} // namespace smelt::cli
