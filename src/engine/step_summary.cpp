#include "engine/step_summary.hpp"

#include <fmt/core.h>

#include <set>

namespace smelt::engine {
namespace {

/// Compilers name files as they asked for them, and the source not at all.
Diagnostic placed(Diagnostic diagnostic, const Asset& asset) {
    std::string& file = diagnostic.place.file;
    file = file.empty() ? asset.source : referenced_path(asset, file);
    return diagnostic;
}

void add_to_record(Record& record, const Step& step, const Asset& asset) {
    record.inputs.insert(record.inputs.end(), step.inputs.begin(), step.inputs.end());
    record.seconds += step.seconds;
    for (const Diagnostic& warning : step.result.warnings) record.diagnostics.push_back(placed(warning, asset));
    if (step.failure) {
        record.diagnostics.push_back(placed(*step.failure, asset));
        Diagnostic& failure = record.diagnostics.back();
        if (step.name != asset.base_name()) failure.message.insert(0, step.name + ": ");
        // One line of a script serves many assets.
        if (!asset.arguments.empty() && failure.place.file != asset.source) {
            failure.message.insert(std::min(failure.message.find('\n'), failure.message.size()),
                                   fmt::format(" (for {}, from {})", asset.name, asset.source));
        }
        record.failed = true;
        return;
    }
    for (const auto& [name, digest] : step.result.products)
        record.products.push_back({name.resolve(step.name), digest});
    for (const std::string& name : step.result.requirements)
        record.requirements.push_back(referenced_name(asset, name));
    record.notes.insert(record.notes.end(), step.result.notes.begin(), step.result.notes.end());
    if (step.ran && (step.depth > 0 || step.from_farm))
        record.notes.push_back(
            fmt::format("compiled {} as {}{}", step.name, step.action.type, step.from_farm ? ", on the farm" : ""));
    if (step.from_team_cache)
        record.notes.push_back(fmt::format("fetched {} as {} from the team cache", step.name, step.action.type));
    for (const Step& child : step.children) add_to_record(record, child, asset);
}

/// Keeps the first of each, in order.
template <typename T>
void drop_repeats(std::vector<T>& items, const auto& key_of) {
    std::set<std::decay_t<decltype(key_of(items.front()))>> seen;
    if (items.size() > 1) std::erase_if(items, [&](const T& item) { return !seen.insert(key_of(item)).second; });
}

} // namespace

Record summarize_steps(const Job& job) {
    Record record{.recipe = job.recipe.digest, .source = job.source, .product_name = job.asset.product_name};
    record.arguments = job.asset.arguments;
    record.reason = job.verdict->reason;
    add_to_record(record, *job.root, job.asset);
    // A file that changed between two steps' reads stays twice, so that the record can't be fresh.
    drop_repeats(record.inputs,
                 [](const Input& input) { return std::tuple(input.kind, input.name, input.part, input.digest); });
    drop_repeats(record.requirements, std::identity());
    return record;
}

} // namespace smelt::engine
