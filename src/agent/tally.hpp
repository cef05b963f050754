#pragma once

#include "agent/command.hpp"
#include "agent/pass.hpp"

namespace smelt::agent {

/// What the last build of everything found, kept current through the smaller ones since: enough to answer a command
/// with no look at the disk.
class Tally {
public:
    void add(const KeptProject& project, const PassPlan& plan, const engine::Report& report);

    /// The assets that failed or have warnings, which every `smelt build` reports again.
    const std::set<std::size_t>& troubled() const { return troubled_; }

    bool is_unreached(const std::string& name) const;

    /// Sums up the builds that were run for a command, in their order. The last says how much was selected.
    Answer sum_up(const KeptProject& project, std::span<const engine::Report> reports,
                  const engine::Selection& selection) const;

    Answer list_states(const KeptProject& project, const engine::Selection& selection) const;

private:
    std::size_t reached_ = 0;
    std::set<std::pair<std::string, std::size_t>> unreached_;
    std::set<std::size_t> troubled_;
};

Terms terms_of(const Hub& hub);

} // namespace smelt::agent
