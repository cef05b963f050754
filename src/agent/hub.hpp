#pragma once

#include "agent/announcer.hpp"
#include "agent/board.hpp"
#include "agent/holds.hpp"
#include "agent/inbox.hpp"
#include "agent/kept_project.hpp"
#include "agent/options.hpp"

namespace smelt::agent {

/// What the agent's threads share: the one that builds, the one that follows the disk, and those that serve requests.
class Hub {
public:
    /// The build that is running, as far as others may change it.
    struct Helm {
        const KeptProject* project = nullptr;
        engine::Steering* steering = nullptr;
        /// Not while a command waits for it.
        bool may_stop = false;
        /// What was forced through the steering, in case the build stops short of it.
        std::set<std::string> forced;
    };

    explicit Hub(Options given) : options(std::move(given)) {}

    /// The latest that could be read; null before the first.
    std::shared_ptr<KeptProject> project() const;
    void set_project(std::shared_ptr<KeptProject> project);

    /// Returns the one that it replaces.
    Helm exchange_helm(Helm helm);

    // These steer the running build where they can, and leave orders for the next.
    void notice(os::Changes changes);
    std::size_t convert(std::span<const std::string> names);
    std::size_t cancel(std::span<const std::string> names);
    /// Returns whether some asset may make it.
    bool request(const std::string& product, std::size_t platform);

    /// Once a build has run to its end.
    void forget_setbacks();

    const Options options;
    Board board;
    Announcer announcer;
    Holds holds;
    Inbox inbox;
    std::atomic<bool> is_building = true;
    /// Some asset has started over within the running build.
    std::atomic<bool> has_redone = false;

private:
    bool redo(const KeptProject& project, const std::set<std::size_t>& assets, bool force);

    void make_way(const KeptProject& project, const os::Changes& changes);

    mutable std::mutex project_mutex_;
    std::shared_ptr<KeptProject> project_;
    std::mutex helm_mutex_;
    Helm helm_;
    /// How often each asset's work was thrown away for a new scan.
    std::map<std::string, int> setbacks_;
};

std::vector<std::string> names_of(const KeptProject& project, const std::set<std::size_t>& assets);

/// Of those that it has.
std::set<std::size_t> positions_of(const KeptProject& project, const auto& names) {
    std::set<std::size_t> positions;
    for (const std::string& name : names) {
        if (const auto position = project.index.find_exactly(name)) positions.insert(*position);
    }
    return positions;
}

} // namespace smelt::agent
