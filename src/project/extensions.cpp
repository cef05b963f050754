#include "project/extensions.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "os/folders.hpp"
#include "project/instructions.hpp"
#include "script/plugins.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::project {
namespace {

/// What the script may rely on comes from smelt.toml, whose other keys can't be judged until plugins are known.
script::Setup script_setup(const std::optional<TomlNode>& document, const std::string& cache_folder) {
    const Config defaults;
    script::Setup setup{defaults.source, defaults.output, {cache_folder}};
    if (!document) return setup;
    if (const TomlNode* source = find_key(*document, "source")) setup.input = normal_path(source->text());
    if (const TomlNode* output = find_key(*document, "output")) setup.output = normal_path(output->text());
    const TomlNode* limits = find_key(*document, "limits");
    if (const TomlNode* seconds = limits ? find_key(*limits, "seconds") : nullptr) {
        setup.time_limit = seconds->positive_number();
    }
    return setup;
}

/// A project with sources of its own may happen to have a file of Dagor's name.
bool is_dagor(const std::optional<TomlNode>& document, bool has_script) {
    if (const TomlNode* dialect = document ? find_key(*document, "dialect") : nullptr)
        return fold_case(dialect->text()) == "dagor";
    if (!os::find_file("", std::string(dagor_file_name))) return false;
    if (document && find_key(*document, "source")) return false;
    return !(document || has_script) || !os::find_folder("", Config().source);
}

/// An importer's assets are set up like those of the type that it hands them to.
void inherit_options(engine::Compiler& importer, const engine::Compiler& target) {
    for (const Option& option : target.options) {
        if (find_option(importer.options, option.name)) {
            throw Error(fmt::format("the importer '{}' has the option '{}', which type {} has already", importer.type,
                                    option.name, target.type));
        }
        importer.options.push_back(option);
    }
    importer.declare_products = target.declare_products;
}

} // namespace

Extensions::Extensions(engine::Compilers built_in, const std::string& cache_folder, bool read_only,
                       const std::function<std::string()>& dagor_sources)
    : compilers_(built_in.begin(), built_in.end()) {
    if (const auto file = os::find_file("", std::string(project_file_name))) document_ = read_toml("", *file);
    const auto script_file = os::find_file("", std::string(script::script_file_name));
    is_dagor_ = is_dagor(document_, script_file.has_value());
    if (script_file) {
        script::Setup setup = script_setup(document_, cache_folder);
        if (is_dagor_ && dagor_sources) setup.input = dagor_sources();
        script = std::make_unique<script::Script>(*script_file, std::move(setup));
    }
    if (const TomlNode* plugins = document_ ? find_key(*document_, "plugins") : nullptr) {
        for (const std::string& path : plugins->texts()) add_plugin({path, plugins->place}, cache_folder, read_only);
    }
    if (!script) return;
    for (const script::Stated& path : script->declarations().plugins) add_plugin(path, cache_folder, read_only);
}

void Extensions::add_plugin(const script::Stated& path, const std::string& cache_folder, bool read_only) {
    try {
        const std::string file = os::find_file("", normal_path(path.text)).value_or(normal_path(path.text));
        if (std::ranges::count(plugin_files, file) > 0) return;
        plugin_files.push_back(file);
        for (script::PluginPart& part : script::describe_plugin(file, cache_folder, read_only)) {
            engine::Compiler& compiler = part.compiler;
            if (engine::find_compiler(compilers_, compiler.type)) {
                throw Error(fmt::format("'{}' adds the type '{}', which exists already", file, compiler.type));
            }
            for (const Option& option : compiler.options) {
                if (!is_reserved_key(option.name)) continue;
                throw Error(fmt::format("'{}' has the option '{}', which is one of the project file's own keys", file,
                                        option.name));
            }
            if (!part.imports_for.empty())
                inherit_options(compiler, engine::compiler_for(compilers_, part.imports_for));
            plugin_types_.push_back({compiler.type, part.imports_for, part.extensions, part.asset_kinds});
            compilers_.push_back(std::move(compiler));
        }
    } catch (const Error& error) {
        throw error.at(path.place);
    }
}

Config Extensions::load_config() const {
    Config config = built_in_config();
    config.scans_sources = document_.has_value();
    TomlNode document = document_.value_or(TomlNode{});
    if (is_dagor_ && !find_key(document, "dialect"))
        document.children.push_back({"dialect", {}, TomlNode::Kind::Single, std::string("dagor")});
    if (script) {
        const script::Declarations& declared = script->declarations();
        const auto override_with = [&](const char* key, const std::optional<script::Stated>& folder) {
            if (!folder) return;
            std::erase_if(document.children, [&](const TomlNode& node) { return node.key == key; });
            const std::string text = folder->text.empty() ? "." : folder->text;
            document.children.push_back({key, folder->place, TomlNode::Kind::Single, text});
        };
        override_with("source", declared.input);
        override_with("output", declared.output);
        if (declared.output) config.output_set_by_script = declared.output->place;
    }
    read_project_file(config, document);
    if (script) config.limits.seconds = script->declarations().time_limit.value_or(config.limits.seconds);
    return config;
}

} // namespace smelt::project
