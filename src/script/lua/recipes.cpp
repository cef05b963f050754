#include "script/lua/recipes.hpp"

#include "base/paths.hpp"
#include "base/patterns.hpp"
#include "base/serial.hpp"
#include "base/text.hpp"

#include <fmt/core.h>

namespace smelt::script::lua {
namespace {

constexpr const char* source_digest =
#include "script_digest.inc"
    ;

/// 96 bits: short enough to read, and no two versions of one stage will share them.
constexpr std::size_t fingerprint_digits = 24;

/// Spells a list so that no other list has the same spelling.
std::string spell_words(std::span<const std::string> words) {
    std::string line;
    for (const std::string& word : words) {
        const bool plain = !word.empty() && word.find_first_of(" ',") == word.npos;
        line += plain ? " " : " '";
        for (const char character : word) line.append(character == '\'' ? 2 : 1, character);
        if (!plain) line += '\'';
    }
    return line;
}

/// Gives each stage of one rule, in order, the line that stands for it in the settings.
class StageSpeller {
public:
    StageSpeller(const Rule& rule, const Evaluation& evaluation) : rule_(rule), evaluation_(evaluation) {}

    std::string operator()(const UsingStage& stage) {
        const Capture own = evaluation_.capture_processors({&rule_.processors.at(stage.processor), 1});
        // A table that an earlier stage reaches too isn't the same as a copy of it.
        std::vector<std::uint64_t> sharing;
        for (std::uint64_t position = 0; position < own.addresses.size(); ++position) {
            const auto [first, is_new] = first_users_.try_emplace(own.addresses[position], stage.processor, position);
            if (!is_new) sharing.insert(sharing.end(), {position, first->second.first, first->second.second});
        }
        return "using " + digest_of(serialize(own.fingerprint, sharing)).hex().substr(0, fingerprint_digits);
    }

    std::string operator()(const RunStage& run) const {
        std::string line = "run" + spell_words({&run.program, 1}) + spell_words(run.arguments);
        if (!run.outputs.empty()) line += ", giving" + spell_words(run.outputs);
        if (!run.depfile.empty()) line += ", depfile" + spell_words({&run.depfile, 1});
        if (run.time_limit > 0) line += fmt::format(", time_limit {}", run.time_limit);
        if (!run.check_status) line += ", no check_status";
        if (run.capture_output) line += ", capture_output";
        return line;
    }

    std::string operator()(const CompileStage& compile) const { return "compile " + compile.type; }

private:
    const Rule& rule_;
    const Evaluation& evaluation_;
    /// For each Lua object: the first processor to reach it, and its position in that one's capture.
    std::map<const void*, std::pair<std::uint64_t, std::uint64_t>> first_users_;
};

Settings stage_lines(const Rule& rule, const Evaluation& evaluation) {
    Settings lines;
    lines.values["stages"] = std::int64_t{rule.stages.empty() ? 1 : rule.stages.back().number};
    if (!rule.inputs.empty()) lines.values["stage 1"] = "from" + spell_words(rule.inputs);
    StageSpeller spell(rule, evaluation);
    for (const Stage& stage : rule.stages) {
        try {
            lines.values[stage.name()] = std::visit(spell, stage.work);
        } catch (const Error& error) {
            throw error.at(stage.place);
        }
    }
    return lines;
}

const engine::Compiler& compiler_of(const Stage& stage, const Surroundings& surroundings) {
    try {
        return compiler_for(surroundings.compilers, std::get<CompileStage>(stage.work).type);
    } catch (const Error& error) {
        throw error.at(stage.place);
    }
}

bool has_fixed_settings(const Stage& stage) {
    const auto* compile = std::get_if<CompileStage>(&stage.work);
    return compile && !compile->uses_captures;
}

Plan make_plan(const Rule& rule, const Evaluation& evaluation, const Surroundings& surroundings) {
    Plan plan{rule.place, rule.stages, {}, evaluation.result().time_limit()};
    if (!rule.processors.empty()) plan.processors = evaluation.capture_processors(rule.processors).snapshot;
    for (Stage& stage : plan.stages) {
        if (auto* compile = std::get_if<CompileStage>(&stage.work)) {
            compile->definition = compiler_of(stage, surroundings).definition;
        }
    }
    return plan;
}

/// A compiler that is given the source as it is can say what the rule will cost.
decltype(engine::Compiler::estimate) estimate_of(const Rule& rule, const Surroundings& surroundings) {
    if (rule.inputs.empty() || rule.stages.empty() || !has_fixed_settings(rule.stages.front())) return {};
    const auto& estimate = compiler_of(rule.stages.front(), surroundings).estimate;
    if (!estimate) return {};
    return [estimate, stage = rule.stages.front()](const Settings& all, std::uint64_t size, const ReadAt& source) {
        return estimate(stage.own_settings(all), size, source);
    };
}

void expand_setting(Value& value, const Option* option, const Captures& captures) {
    if (auto* texts = std::get_if<std::vector<std::string>>(&value)) {
        for (std::string& text : *texts) text = expand_captures(text, captures);
    } else if (const auto* text = std::get_if<std::string>(&value)) {
        const std::string expanded = expand_captures(*text, captures);
        // A capture is always text, even where it stands for a number.
        const bool needs_parsing = highest_capture(*text) && option && option->type_name() != "text";
        value = needs_parsing ? option->parse(expanded) : expanded;
    }
}

} // namespace

RuleRecipes make_recipes(const Rule& rule, const Evaluation& evaluation, const Surroundings& surroundings) {
    const Settings lines = stage_lines(rule, evaluation);
    auto compiler = std::make_unique<engine::Compiler>(engine::Compiler{
        .type = "script",
        .summary = "Runs the stages of a rule in smelt.lua",
        .version = fmt::format("{} {}", source_digest, LUA_RELEASE),
        .definition = {{"script", std::string(as_text(serialize(make_plan(rule, evaluation, surroundings))))}},
        .estimate = estimate_of(rule, surroundings)});

    std::vector<engine::Recipe> recipes;
    for (const std::string& platform : surroundings.platforms) {
        Settings settings = lines;
        for (const Stage& stage : rule.stages) {
            if (!has_fixed_settings(stage)) continue;
            for (const auto& [key, value] : stage_settings(rule, stage, {}, surroundings, platform).values) {
                settings.values[stage.setting_prefix() + key] = value;
            }
        }
        recipes.emplace_back(*compiler, std::move(settings));
    }
    return {std::move(compiler), std::make_shared<const std::vector<engine::Recipe>>(std::move(recipes))};
}

Settings stage_settings(const Rule& rule, const Stage& stage, const Captures& captures,
                        const Surroundings& surroundings, const std::string& platform) {
    const engine::Compiler& compiler = compiler_of(stage, surroundings);
    try {
        Settings given = std::get<CompileStage>(stage.work).given;
        for (auto& [key, value] : given.values) expand_setting(value, find_option(compiler.options, key), captures);
        // As in `smelt convert`, the output's extension picks the container.
        const Option* container = find_option(compiler.options, "container");
        const std::string extension = fold_case(trim(extension_of(rule.pattern.text()), "."));
        if (container && &stage == &rule.stages.back() && std::ranges::count(container->choices, extension) > 0) {
            given.values.emplace(container->name, extension);
        }
        return surroundings.resolve(compiler, given, platform);
    } catch (const Error& error) {
        throw error.at(stage.place);
    }
}

} // namespace smelt::script::lua
