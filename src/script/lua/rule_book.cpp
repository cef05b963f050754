#include "script/lua/rule_book.hpp"

#include "base/paths.hpp"
#include "base/patterns.hpp"
#include "base/serial.hpp"
#include "os/stamp.hpp"

#include <fmt/core.h>

#include <numeric>

namespace smelt::script::lua {
namespace {

/// Refuses on every system what would escape on any.
void check_output_name(std::string_view name) {
    const bool has_drive = name.size() > 2 && name[1] == ':' && name[2] == '/';
    if (stays_inside(name) && !has_drive && name.find('\\') == name.npos) return;
    throw Error(fmt::format("the name '{}' doesn't lead to a file inside the output folder", name),
                "use a relative name with '/' between its parts, and no '..'");
}

} // namespace

RuleBook::RuleBook(const Evaluation& evaluation, Surroundings surroundings)
    : evaluation_(evaluation), rules_(evaluation.result().rules), surroundings_(std::move(surroundings)),
      order_(rules_.size()) {
    for (const Rule& rule : rules_) recipes_.push_back(make_recipes(rule, evaluation, surroundings_));
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::stable_sort(order_, {}, [&](std::size_t rule) { return rules_[rule].priority; });
}

std::optional<engine::Asset> RuleBook::make_asset(const std::string& name) const {
    auto match = best_match(name);
    auto owner = owner_of_byproduct(name);
    // A broad pattern such as "*" matches other rules' by-products too.
    if (owner && (!match || rules_[owner->rule].priority <= rules_[match->rule].priority)) {
        engine::Asset asset = asset_of(std::move(*owner));
        if (!match || (!asset.problem && os::stamp_of(asset.source))) return asset;
    }
    return match ? std::optional(asset_of(std::move(*match))) : std::nullopt;
}

Place RuleBook::rule_for(const std::string& name) const {
    auto match = best_match(name);
    if (!match) match = owner_of_byproduct(name);
    return match ? rules_[match->rule].place : Place{};
}

std::optional<RuleBook::Match> RuleBook::best_match(const std::string& name) const {
    std::optional<Match> best;
    for (const std::size_t rule : order_) {
        if (best && rules_[rule].priority != rules_[best->rule].priority) break;
        auto captures = rules_[rule].pattern.match(name);
        if (captures && best) note_tie(best->rule, rule, name);
        if (captures && !best) best = {rule, std::move(*captures)};
    }
    return best;
}

std::optional<RuleBook::Match> RuleBook::owner_of_byproduct(const std::string& name) const {
    for (const std::size_t rule : order_) {
        for (const std::string& form : rules_[rule].byproducts) {
            const auto owner = rules_[rule].pattern.name_behind(form, name);
            auto match = owner ? best_match(*owner) : std::nullopt;
            if (match && match->rule == rule && expand_captures(form, match->captures) == name) return match;
        }
    }
    return std::nullopt;
}

void RuleBook::note_tie(std::size_t winner, std::size_t loser, const std::string& name) const {
    const std::lock_guard lock(mutex_);
    std::string& example = ties_.try_emplace({winner, loser}, name).first->second;
    example = std::min(example, name);
}

engine::Asset RuleBook::asset_of(Match match) const {
    const Rule& rule = rules_[match.rule];
    engine::Asset asset{.name = match.captures.front(), .recipes = recipes_[match.rule].recipes};
    try {
        Particulars particulars = particulars_of(std::move(match));
        asset.arguments = as_text(serialize(particulars));
        if (!particulars.inputs.empty()) asset.source = std::move(particulars.inputs.front());
    } catch (const Error& error) {
        asset.problem = std::make_shared<const Diagnostic>(error.at(rule.place).diagnostic());
    }
    if (asset.source.empty()) asset.source = evaluation_.path();
    return asset;
}

Particulars RuleBook::particulars_of(Match match) const {
    const Rule& rule = rules_[match.rule];
    Particulars particulars{std::move(match.captures)};
    const auto add_product = [&](const std::string& name) {
        check_output_name(name);
        check_output_name(particulars.products.emplace_back(evaluation_.output_path(name)));
    };
    add_product(particulars.name());
    for (const std::string& form : rule.byproducts) add_product(expand_captures(form, particulars.captures));
    for (const std::string& form : rule.inputs) {
        particulars.inputs.push_back(evaluation_.input_path(expand_captures(form, particulars.captures)));
    }
    return particulars;
}

Settings RuleBook::settings_of(const engine::Asset& asset, std::size_t platform, std::string_view stage_name) const {
    if (const auto match = best_match(asset.name)) {
        for (const Stage& stage : rules_[match->rule].stages) {
            if (stage.name() != stage_name || !std::holds_alternative<CompileStage>(stage.work)) continue;
            const std::lock_guard lock(mutex_);
            return stage_settings(rules_[match->rule], stage, match->captures, surroundings_,
                                  surroundings_.platforms.at(platform));
        }
    }
    throw Error(fmt::format("{} compiles nothing", stage_name));
}

engine::Answerers RuleBook::answerers() const {
    const InputTree& tree = *evaluation_.result().tree;
    engine::Answerers all;
    const auto answer = [&](std::string_view topic, auto function) {
        all.emplace(topic, [function](const engine::Asset&, std::size_t, std::string_view subject) {
            return function(std::string(subject));
        });
    };
    answer(topic::resolved_input,
           [this](const std::string& name) { return evaluation_.optional_input_path(name).value_or(""); });
    answer(topic::flattened_input, [&tree](const std::string& name) { return tree.find(name).value_or(""); });
    answer(topic::input_files,
           [&tree](const std::string& glob) { return std::string(as_text(serialize(tree.matching(glob)))); });
    all.emplace(topic::stage_settings,
                [this](const engine::Asset& asset, std::size_t platform, std::string_view stage) {
                    return std::string(as_text(serialize(settings_of(asset, platform, stage))));
                });
    return all;
}

std::vector<Diagnostic> RuleBook::warnings() const {
    const std::lock_guard lock(mutex_);
    std::vector<Diagnostic> warnings;
    for (const auto& [pair, name] : ties_) {
        const Place &winner = rules_[pair.first].place, &loser = rules_[pair.second].place;
        warnings.push_back({Severity::Warning, loser,
                            fmt::format("the rules at {} and {} both match '{}' with the same priority, so the first "
                                        "is used; give one a lower number",
                                        to_string(winner), to_string(loser), name)});
    }
    return warnings;
}

} // namespace smelt::script::lua
