#pragma once

#include "agent/follower.hpp"
#include "agent/tally.hpp"

namespace smelt::agent {

/// Carries out the inbox's orders. An edit costs a build of only the assets that read the file; whatever may change
/// which assets there are, or what they ask of each other, costs a new scan and a check of everything.
class Builder {
public:
    /// Reads the project, and throws Error if that fails.
    Builder(Hub& hub, Follower& follower);

    /// Until the inbox is closed.
    void run();

private:
    void carry_out(Orders& orders);
    Impact judge(const Orders& orders) const;
    bool take_lock();
    void reopen();
    void pin(const Orders& orders, Impact& impact);
    void settle(const Orders& orders, const Impact& impact, bool for_command);
    bool build(const PassPlan& plan);
    void answer(Errand& errand);
    std::optional<engine::Selection> selection_of(const Command& command) const;
    void watch_outside_files(std::int64_t since_ns);
    void announce_others_work(const KeptProject& before);

    Hub& hub_;
    Follower& follower_;
    std::shared_ptr<KeptProject> project_;
    /// Nothing has changed since `project_` was scanned.
    bool is_just_opened_ = false;
    /// A build of everything has ended since.
    bool is_settled_ = false;
    bool is_broken_ = false;
    bool is_first_ = true;
    /// Asked for by a person or a game, though no root reaches them.
    std::set<std::string> pinned_;
    /// Made on request by the last build, and not in its catalog.
    std::set<std::string> strangers_;
    Tally tally_;
    /// Of the builds for the orders at hand.
    std::vector<engine::Report> reports_;
};

} // namespace smelt::agent
