#include "script/command.hpp"

#include "base/paths.hpp"
#include "engine/from_root.hpp"
#include "engine/questions.hpp"
#include "os/folders.hpp"
#include "script/tool.hpp"
#include "script/tool/tokens.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::script {
namespace {

using engine::NamePattern;

constexpr const char* source_digest =
#include "command_digest.inc"
    ;

bool replace_prefix(std::string& text, std::string_view prefix, std::string_view replacement) {
    const bool found = text.starts_with(prefix);
    if (found) text.replace(0, prefix.size(), replacement);
    return found;
}

/// The products' names, with their tokens. An output that is given as a scratch path is named as it is there.
std::vector<std::string> product_texts(const Settings& settings) {
    std::vector<std::string> texts;
    for (std::string text : settings.texts("outputs")) {
        const std::string first = texts.empty() ? "$(Name)" : texts.front();
        replace_prefix(text, "$(TempDir)/", "");
        replace_prefix(text, "$(TempName)", "$(Name)");
        if (!replace_prefix(text, "$(Output)", first)) replace_prefix(text, "$(Output[0])", first);
        texts.push_back(std::move(text));
    }
    if (texts.empty()) texts.emplace_back("$(Name)");
    return texts;
}

/// Where the tool is to leave a product.
std::string scratch_path_of(std::span<const std::string> outputs, std::size_t index) {
    const bool is_given = index < outputs.size() && outputs[index].starts_with("$(Temp");
    return is_given ? outputs[index] : fmt::format("$(Output[{}])", index);
}

/// Nothing if the name can't be told without the asset's.
std::optional<NamePattern> as_pattern(std::string text) {
    using Base = NamePattern::Base;
    const Base base = replace_prefix(text, "$(Name)", "")     ? Base::Name
                      : replace_prefix(text, "$(Stem)", "")   ? Base::Stem
                      : replace_prefix(text, "$(Folder)", "") ? Base::Folder
                                                              : Base::Output;
    if (has_token(text, "$(")) return std::nullopt;
    return NamePattern{base, expand(text, {})};
}

const std::vector<std::string>& checked_words(const Settings& settings) {
    const std::vector<std::string>& words = settings.texts("run");
    if (words.empty() || (words.size() == 1 && words.front().find(" $") != std::string::npos)) {
        throw Error(words.empty() ? "a command needs `run`" : "`run` is a list, since no shell splits it",
                    R"x(write run = ["tool", "$(Input[0])", "$(Output)"])x");
    }
    return words;
}

std::vector<NamePattern> declare_products(const Settings& settings) {
    checked_words(settings);
    std::vector<NamePattern> patterns;
    for (const std::string& text : product_texts(settings)) {
        // A name that leads outside is left for the run to refuse.
        const auto pattern = as_pattern(text);
        // References take the first that is declared for the first product.
        if (!pattern && patterns.empty()) break;
        if (pattern && stays_inside(expand(text, name_tokens("folder/asset")))) patterns.push_back(*pattern);
    }
    return patterns;
}

/// Looks beside the source and then in each folder above it, up to the project's root.
ToolInput find_input(engine::Context& context, const std::string& name, std::string_view source) {
    const bool from_root = name.starts_with("//");
    for (std::string_view folder = from_root ? "" : folder_of(source);; folder = folder_of(folder)) {
        const std::string path = normal_path(join_path(folder, from_root ? name.substr(2) : name));
        if (const auto bytes = context.read(engine::from_root(path))) {
            return {*bytes, os::find_file("", path).value_or(path)};
        }
        if (folder.empty()) break;
        if (folder == "/") folder = "";
    }
    throw Error(fmt::format("can't find the input '{}' beside the source or in a folder above it", name));
}

void compile(engine::Context& context) {
    const Settings& settings = context.settings();
    const std::vector<std::string>& words = checked_words(settings);
    ToolRun run{.program = words.front(),
                .arguments = {words.begin() + 1, words.end()},
                .depfile = settings.text("depfile"),
                .time_limit = settings.number("time_limit"),
                .capture_output = settings.flag("stdout"),
                .name = std::string(context.name())};
    const Tokens tokens = name_tokens(run.name);

    std::vector<NamePattern> patterns;
    for (const std::string& text : product_texts(settings)) {
        const bool is_printed = run.capture_output && patterns.empty();
        if (!is_printed) run.outputs.push_back(scratch_path_of(settings.texts("outputs"), patterns.size()));
        patterns.push_back(as_pattern(text).value_or(NamePattern::exactly(expand(text, tokens))));
        run.products.push_back(patterns.back().resolve(run.name));
        if (std::ranges::count(run.products, run.products.back()) > 1) {
            throw Error(fmt::format("`outputs` names '{}' twice", run.products.back()));
        }
    }

    const std::string source = context.ask(engine::topic::source_path);
    run.inputs.push_back({context.source(), source});
    for (const std::string& text : settings.texts("inputs")) {
        run.inputs.push_back(find_input(context, expand(text, tokens), source));
    }

    std::vector<Bytes> results = run_tool(context, run);
    if (run.capture_output) std::ranges::rotate(results, results.end() - 1);
    for (std::size_t i = 0; i < results.size(); ++i) context.emit(patterns[i], std::move(results[i]));
}

} // namespace

engine::Compiler command_compiler() {
    using Texts = std::vector<std::string>;
    return {
        .type = "command",
        .summary = "Runs an external program, with no shell",
        .version = source_digest,
        .options =
            {
                {"run", Texts{}, "The program and its arguments, with tokens such as $(Input[0]) and $(Output)"},
                {"outputs", Texts{}, "The products' names, such as $(Stem).bin; with none, one has the asset's name"},
                {"inputs", Texts{}, "Further files that it reads, which are $(Input[1]) and so on"},
                {"depfile", std::string(), "Where it writes a Makefile rule that lists what else it read"},
                {"stdout", false, "Take its standard output as the first product"},
                {.name = "time_limit",
                 .fallback = 0.0,
                 .help = "Seconds after which it is ended; 0 leaves only the project's limit",
                 .minimum = 0},
            },
        .compile = compile,
        .declare_products = declare_products,
    };
}

} // namespace smelt::script
