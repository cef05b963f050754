#include "script/script.hpp"

#include "base/serial.hpp"
#include "os/process.hpp"
#include "script/lua/pipeline.hpp"
#include "script/lua/rule_book.hpp"

namespace smelt::script {
namespace {

/// Nothing if it depends on the asset.
std::optional<std::string> fixed_program(std::string_view program) {
    if (program.find('$') != program.npos) return std::nullopt;
    std::string expanded;
    for (std::size_t open = 0, close = 0;
         (open = program.find('%')) != program.npos && (close = program.find('%', open + 1)) != program.npos;) {
        const std::string variable(program.substr(open + 1, close - open - 1));
        (expanded += program.substr(0, open)) += os::environment_variable(variable.c_str()).value_or("");
        program.remove_prefix(close + 1);
    }
    return expanded += program;
}

Declarations with_programs(const lua::Declared& declared) {
    Declarations all = declared.declarations;
    for (const lua::Rule& rule : declared.rules) {
        for (const lua::Stage& stage : rule.stages) {
            const auto* run = std::get_if<lua::RunStage>(&stage.work);
            if (auto program = run ? fixed_program(run->program) : std::nullopt) all.programs.push_back(*program);
        }
    }
    return all;
}

} // namespace

struct Script::Parts {
    Parts(const std::string& path, Setup setup)
        : evaluation(path, std::move(setup)), declarations(with_programs(evaluation.result())) {}

    lua::Evaluation evaluation;
    Declarations declarations;
    std::optional<lua::RuleBook> rules;
};

Script::Script(const std::string& path, Setup setup) : parts_(std::make_unique<Parts>(path, std::move(setup))) {}

Script::~Script() = default;

const Declarations& Script::declarations() const {
    return parts_->declarations;
}

void Script::prepare(const Surroundings& surroundings) {
    parts_->rules.emplace(parts_->evaluation, surroundings);
}

std::optional<engine::Asset> Script::make_asset(const std::string& name) const {
    return parts_->rules.value().make_asset(name);
}

std::string Script::product_for(const std::string& name) const {
    return parts_->evaluation.output_path(name);
}

Place Script::rule_for(const std::string& name) const {
    return parts_->rules.value().rule_for(name);
}

engine::Answerers Script::answerers() const {
    return parts_->rules.value().answerers();
}

std::vector<Diagnostic> Script::warnings() const {
    return parts_->rules ? parts_->rules->warnings() : std::vector<Diagnostic>();
}

std::function<void(engine::Context&)> load_rule(const std::string& definition, engine::Compilers compilers,
                                                const engine::Loader& load) {
    return [plan = deserialize<lua::Plan>(as_bytes(definition)), compilers, load](engine::Context& context) {
        lua::run_plan(context, plan, compilers, load);
    };
}

} // namespace smelt::script
