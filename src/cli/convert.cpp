#include "base/paths.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/json.hpp"
#include "compilers/built_in.hpp"
#include "engine/inline_run.hpp"
#include "engine/lone_supplier.hpp"
#include "front/format_warning.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"
#include "project/instructions.hpp"
#include "project/requests.hpp"

#include <fmt/core.h>

namespace smelt::cli {
namespace {

/// The compiler whose `container` option has the output's extension among its values.
const engine::Compiler& compiler_for_output(const project::Config& config, const std::string& container) {
    std::vector<std::string> containers;
    for (const engine::Compiler& compiler : config.compilers) {
        const Option* option = compiler.internal ? nullptr : find_option(compiler.options, "container");
        if (option && std::ranges::count(option->choices, container) > 0) return compiler;
        if (option) containers.insert(containers.end(), option->choices.begin(), option->choices.end());
    }
    throw Error(container.empty() ? "the output needs an extension"
                                  : fmt::format("unknown output extension '{}'", container),
                "choose from " + join(containers, ", "));
}

engine::Action choose_action(const project::Config& config, const Arguments& arguments, const std::string& platform,
                             std::vector<Diagnostic>& warnings) {
    const std::string extension = fold_case(trim(extension_of(arguments.output), "."));
    const bool is_part = extension == "skeleton" || extension == "anim";
    const std::string container = is_part ? "mesh" : extension;
    project::Instructions given{.compiler = &compiler_for_output(config, container)};
    if (!arguments.preset.empty()) given.preset = config.preset_name(arguments.preset);

    const project::Choice choice{.built_in = project::built_in_rule_for(config, arguments.input), .asset_file = &given};
    const auto overrides = project::read_overrides(config, arguments.assignments);
    project::Resolved resolved = project::resolve(config, choice, platform, overrides);
    Settings& settings = resolved.settings;
    settings.values["container"] = container;
    if (auto warning = front::format_warning(resolved)) warnings.push_back(std::move(*warning));
    if (extension == "skeleton") settings.values["parts"] = std::vector{extension};
    if (extension == "anim") settings.values["parts"] = std::vector<std::string>{"animation"};
    return {given.compiler->type, std::move(settings)};
}

/// With no project there are files beside the source, but no other assets.
engine::InlineOutcome compile(const project::Config& config, const engine::Action& action, const Arguments& arguments,
                              const std::string& platform, Bytes bytes) {
    const project::ScanOptions options{{platform}, project::read_overrides(config, arguments.assignments)};
    project::Inventory nothing{.catalog = {options.platforms}};
    serve_requests(nothing, config, options, nullptr);
    const engine::Asset asset{std::string(file_name_of(arguments.output)), arguments.input};
    const engine::Oracle oracle("", nothing.catalog, config.compilers);
    const engine::Supplier supply = lone_supplier(oracle, asset, 0);
    std::vector<Bytes> inputs;
    inputs.push_back(std::move(bytes));
    return engine::run_inline(config.compilers, {}, action, std::move(inputs), asset.name, supply);
}

/// Leaves the one clip that there is, or the one that has the output's name.
void pick_clip(std::vector<engine::InlineOutcome::Product>& clips, std::string_view output) {
    const auto stem_of = [](std::string_view name) { return std::string(without_extension(file_name_of(name))); };
    std::vector<std::string> names;
    names.reserve(clips.size());
    for (const auto& clip : clips) names.push_back(stem_of(clip.name));
    if (clips.size() > 1) {
        std::erase_if(clips,
                      [&](const auto& clip) { return fold_case(stem_of(clip.name)) != fold_case(stem_of(output)); });
        if (clips.empty())
            throw Error("it holds " + count_of(names.size(), "clip"),
                        "name the output after one of " + join(names, ", "));
    }
    if (!clips.empty()) clips.front().name = file_name_of(output);
}

/// A model's further products go beside the output, named after it. Returns their paths.
std::vector<std::string> write_products(Invocation& invocation,
                                        std::span<const engine::InlineOutcome::Product> products) {
    const std::string& output = invocation.arguments.output;
    const auto is_output = [&](const auto& product) {
        return fold_case(product.name) == fold_case(file_name_of(output));
    };
    if (std::ranges::none_of(products, is_output)) {
        throw Error(fmt::format("it holds nothing to make a {} file of", extension_of(output)));
    }
    std::vector<std::string> paths;
    for (const auto& product : products) {
        const std::string& path =
            paths.emplace_back(is_output(product) ? output : join_path(folder_of(output), product.name));
        os::write_file(path, product.bytes);
        invocation.console.say(printable(fmt::format("Wrote {} ({})", path, describe_size(product.bytes.size()))));
    }
    return paths;
}

} // namespace

int run_convert(Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    const project::Config config = project::built_in_config(compilers::built_in());
    if (arguments.platforms.size() > 1) throw Error("convert writes one file, for one platform");
    const std::string platform = arguments.platforms.empty() ? "" : config.platform_name(arguments.platforms.front());
    engine::AssetReport report{arguments.input, platform.empty() ? "pc" : platform, engine::Status::Built, "converted"};
    const engine::Action action = choose_action(config, arguments, platform, report.diagnostics);
    const os::InputFile input(arguments.input);
    if (os::real_path(arguments.input) == os::real_path(arguments.output)) {
        throw Error(Place{arguments.input}, "converting it would overwrite it", "choose another output");
    }

    try {
        engine::InlineOutcome outcome = compile(config, action, arguments, report.platform, input.read_all());
        if (fold_case(extension_of(arguments.output)) == ".anim") pick_clip(outcome.products, arguments.output);
        report.diagnostics.insert(report.diagnostics.end(), outcome.warnings.begin(), outcome.warnings.end());
        if (arguments.verbose) {
            for (const std::string& note : outcome.notes) invocation.console.say(printable(note));
        }
        report.products = write_products(invocation, outcome.products);
    } catch (const std::exception&) {
        report.status = engine::Status::Failed;
        report.diagnostics.push_back(current_failure());
    }

    for (Diagnostic& diagnostic : report.diagnostics) {
        std::string& file = diagnostic.place.file;
        file = file.empty() ? arguments.input : engine::referenced_path({.source = arguments.input}, file);
        invocation.console.report(diagnostic);
    }
    if (arguments.json) print_json(to_json(engine::Report{{report}}));
    return report.status == engine::Status::Failed ? exit_failed : exit_success;
}

} // namespace smelt::cli
