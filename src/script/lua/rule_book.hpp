#pragma once

#include "script/lua/recipes.hpp"

namespace smelt::script::lua {

/// Finds the rule for a name and works out its asset. Any thread may call.
class RuleBook {
public:
    /// Throws Error at the line of a rule that is wrong.
    RuleBook(const Evaluation& evaluation, Surroundings surroundings);

    /// These are as in Script.
    std::optional<engine::Asset> make_asset(const std::string& name) const;
    Place rule_for(const std::string& name) const;
    engine::Answerers answerers() const;
    std::vector<Diagnostic> warnings() const;

private:
    struct Match {
        std::size_t rule = 0;
        Captures captures;
    };

    std::optional<Match> best_match(const std::string& name) const;
    std::optional<Match> owner_of_byproduct(const std::string& name) const;
    void note_tie(std::size_t winner, std::size_t loser, const std::string& name) const;
    engine::Asset asset_of(Match match) const;
    Particulars particulars_of(Match match) const;
    Settings settings_of(const engine::Asset& asset, std::size_t platform, std::string_view stage_name) const;

    const Evaluation& evaluation_;
    const std::vector<Rule>& rules_;
    Surroundings surroundings_;
    std::vector<RuleRecipes> recipes_;
    /// Positions of rules, by priority and then as they were written.
    std::vector<std::size_t> order_;

    mutable std::mutex mutex_;
    /// For each pair of rules that tied, the first name in alphabetical order.
    mutable std::map<std::pair<std::size_t, std::size_t>, std::string> ties_;
};

} // namespace smelt::script::lua
