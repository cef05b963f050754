#pragma once

#include "agent/hub.hpp"

namespace smelt::agent {

struct PassPlan {
    /// Without either, it is a build of everything.
    std::optional<std::set<std::size_t>> focus;
    engine::Selection selection;

    std::set<std::size_t> urgent;
    std::set<std::size_t> forced;
    /// It must then do all that `smelt build` would: nothing is held, failures are tried again, and nothing stops it.
    bool for_command = false;

    bool is_whole() const { return !focus && selection.is_everything(); }
};

/// One build of the kept project, shown on the board and announced as it goes. The caller holds the project's lock.
engine::Report run_pass(Hub& hub, KeptProject& project, const PassPlan& plan);

} // namespace smelt::agent
