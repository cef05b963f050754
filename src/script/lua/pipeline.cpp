#include "script/lua/pipeline.hpp"

#include "base/paths.hpp"
#include "base/serial.hpp"
#include "base/text.hpp"
#include "engine/inline_run.hpp"
#include "script/lua/processors.hpp"
#include "script/tool.hpp"

#include <fmt/core.h>

namespace smelt::script::lua {
namespace {

class Pipeline {
public:
    Pipeline(engine::Context& context, const Plan& plan, engine::Compilers compilers, const engine::Loader& load)
        : context_(context), plan_(plan), compilers_(compilers), load_(load),
          particulars_(deserialize<Particulars>(as_bytes(context.arguments()))) {}

    void run() {
        read_inputs();
        for (const Stage& stage : plan_.stages) {
            items_ = std::visit([&](const auto& work) { return run_stage(stage, work); }, stage.work);
        }
        emit_products();
    }

private:
    void read_inputs() {
        for (const std::string& path : particulars_.inputs) {
            if (items_.empty()) {
                items_.push_back({context_.take_source(), path});
            } else if (const auto bytes = context_.read(from_root(path))) {
                items_.push_back({{bytes->begin(), bytes->end()}, path});
            } else {
                throw Error(from_root(plan_.place), fmt::format("there is no file '{}'", path));
            }
        }
    }

    Items run_stage(const Stage&, const UsingStage& work) {
        if (!processors_) processors_.emplace(context_, plan_, particulars_);
        return processors_->run(work, std::move(items_));
    }

    Items run_stage(const Stage& stage, const RunStage& work) {
        expect_bytes(stage.place, "run()");
        ToolRun tool{.program = work.program,
                     .arguments = work.arguments,
                     .outputs = work.outputs,
                     .depfile = work.depfile,
                     .time_limit = work.time_limit,
                     .check_status = work.check_status,
                     .capture_output = work.capture_output,
                     .name = particulars_.name(),
                     .products = particulars_.products,
                     .captures = particulars_.captures};
        for (const Item& item : items_) tool.inputs.push_back({item.bytes, item.path});
        Items results;
        for (Bytes& bytes : run_tool(context_, tool)) results.push_back({std::move(bytes)});
        return results;
    }

    Items run_stage(const Stage& stage, const CompileStage& work) {
        expect_bytes(stage.place, "compile()");
        const Settings settings =
            work.uses_captures ? ask_for_settings(stage) : stage.own_settings(context_.settings());
        std::vector<engine::Compiler> compilers(compilers_.begin(), compilers_.end());
        if (work.definition) compilers.insert(compilers.begin(), {.type = work.type, .definition = work.definition});

        Items results;
        for (Item& item : items_) {
            for (auto& product : compile(compilers, {work.type, settings}, item)) {
                results.push_back({std::move(product.bytes)});
            }
        }
        return results;
    }

    Settings ask_for_settings(const Stage& stage) {
        try {
            return deserialize<Settings>(as_bytes(context_.ask(topic::stage_settings, stage.name())));
        } catch (const Error& error) {
            throw Error(from_root(error.diagnostic().place), error.what());
        }
    }

    std::vector<engine::InlineOutcome::Product> compile(engine::Compilers compilers, const engine::Action& action,
                                                        Item& item) {
        // The compiler takes its input for the source, though it may be another of the rule's files.
        const bool is_further_input = !item.path.empty() && item.path != particulars_.inputs.front();
        const auto rebased = [&](const std::string& file) {
            if (!is_further_input || file.starts_with('/')) return file;
            return from_root(file.empty() ? item.path : join_path(folder_of(item.path), file));
        };
        const engine::Supplier supply = [&](engine::Request request) {
            if (request.kind == engine::Request::Kind::File) request.name = rebased(request.name);
            return context_.request(std::move(request));
        };
        std::vector<Bytes> inputs;
        inputs.push_back(std::move(item.bytes));
        try {
            auto outcome = run_inline(compilers, load_, action, std::move(inputs), particulars_.name(), supply);
            for (std::string& name : outcome.requirements) context_.require(std::move(name));
            for (std::string& text : outcome.notes) context_.note(std::move(text));
            for (const Diagnostic& warning : outcome.warnings) {
                context_.warn(warning.message, {rebased(warning.place.file), warning.place.line});
            }
            return std::move(outcome.products);
        } catch (const Error& error) {
            const Place& place = error.diagnostic().place;
            throw Error(Place{rebased(place.file), place.line}, error.what());
        }
    }

    void expect_bytes(const Place& place, std::string_view taker) {
        // `return text:gsub(…)` returns a count after the text, which nobody means to pass on.
        if (items_.size() == 2 && items_[0].is_bytes() && items_[1].description == "a number") items_.pop_back();
        for (const Item& item : items_) {
            if (item.is_bytes()) continue;
            throw Error(from_root(place),
                        fmt::format("{} needs strings, but a processor returned {}", taker, item.description),
                        "turn it into text first, with json.encode or string.pack, say");
        }
    }

    void emit_products() {
        const std::vector<std::string>& names = particulars_.products;
        expect_bytes(plan_.place, "the output");
        if (items_.size() != names.size()) {
            throw Error(from_root(plan_.place),
                        fmt::format("the last stage gives {} for {}: '{}'", count_of(items_.size(), "value"),
                                    count_of(names.size(), "output"), join(names, "', '")),
                        "it must give one for the asset and one for each by-product");
        }
        for (std::size_t i = 0; i < names.size(); ++i) {
            context_.emit(engine::NamePattern::exactly(names[i]), std::move(items_[i].bytes));
        }
    }

    engine::Context& context_;
    const Plan& plan_;
    engine::Compilers compilers_;
    const engine::Loader& load_;
    Particulars particulars_;
    Items items_;
    std::optional<Processors> processors_;
};

} // namespace

void run_plan(engine::Context& context, const Plan& plan, engine::Compilers compilers, const engine::Loader& load) {
    Pipeline(context, plan, compilers, load).run();
}

} // namespace smelt::script::lua
