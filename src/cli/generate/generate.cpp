#include "cli/generate/generate.hpp"

#include "cli/generate/schemas.hpp"
#include "cli/generate/syntax.hpp"
#include "cli/json.hpp"
#include "cli/open_project.hpp"
#include "front/dialects.hpp"
#include "front/types.hpp"
#include "os/folders.hpp"

#include <fmt/core.h>

#include <set>

namespace smelt::cli {
namespace {

/// The definitions of the command line can't know of types, presets and platforms.
Syntax syntax_with_offers(const project::Config& config) {
    std::map<std::string, std::set<std::string>> offers;
    for (const auto& platform : config.platforms) offers["--platform"].insert(platform.first);
    for (const auto& preset : config.presets) offers["--preset"].insert(preset.first);
    for (const engine::Compiler& compiler : config.compilers) {
        if (compiler.internal) continue;
        offers["TYPE"].insert(compiler.type);
        for (const Option& option : compiler.options) offers["--set"].insert(option.name + '=');
    }
    const auto add_offers = [&](Parameter& parameter, const std::string& name) {
        parameter.offers.insert(parameter.offers.end(), offers[name].begin(), offers[name].end());
    };
    Syntax syntax = command_line_syntax();
    for (CommandSyntax& command : syntax.commands) {
        for (Parameter& flag : command.flags) add_offers(flag, flag.flags.back());
        for (Parameter& operand : command.operands) add_offers(operand, operand.value);
    }
    return syntax;
}

/// Inside a project, it has the types of that project's plugins.
Json schema_named(const std::string& name) {
    std::unique_ptr<project::Extensions> extensions;
    if (project::find_root(os::working_folder()))
        extensions.reset(new auto(front::load_extensions(cache_folder(enter_project()), true)));
    const project::Config config =
        extensions ? extensions->built_in_config() : project::built_in_config(built_in_types());
    if (name == "project-schema") return project_schema(config);
    return name == "folder-schema" ? folder_schema(config) : asset_schema(config);
}

std::string text_named(const std::string& name) {
    const Syntax syntax = syntax_with_offers(project::built_in_config(built_in_types()));
    if (name == "bash") return bash_completions(syntax);
    if (name == "zsh") return zsh_completions(syntax);
    return name == "fish" ? fish_completions(syntax) : manual_page(syntax);
}

} // namespace

int run_generate(Invocation& invocation) {
    const std::string& name = invocation.arguments.type;
    if (name.ends_with("-schema")) {
        print_json(schema_named(name));
    } else if (invocation.arguments.json) {
        print_json({{"text", text_named(name)}});
    } else {
        fmt::print("{}", text_named(name));
    }
    return exit_success;
}

} // namespace smelt::cli
