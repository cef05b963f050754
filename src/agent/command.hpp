#pragma once

// How `smelt build` and `smelt status` ask a running agent. Both ends are the same executable.

#include "engine/report.hpp"
#include "os/stamp.hpp"

namespace smelt::agent {

/// What the agent's results depend on besides the project's files.
struct Terms {
    std::string root;
    std::string cache;
    std::vector<std::string> platforms;
    std::vector<std::string> default_platforms;
    std::vector<std::string> assignments;
    std::vector<std::string> variables;
    std::vector<std::string> values;
    bool is_busy = false;

    static auto fields(auto& self, auto& visit) {
        return visit(self.root, self.cache, self.platforms, self.default_platforms, self.assignments, self.variables,
                     self.values, self.is_busy);
    }
};

struct Command {
    enum class Kind { Greet, Build, Status };

    Kind kind = Kind::Greet;
    std::string started_in;
    std::vector<std::string> paths;

    static auto fields(auto& self, auto& visit) { return visit(self.kind, self.started_in, self.paths); }
};

struct StatusRow {
    std::string name;
    std::string type;
    std::string platform;
    std::string state;
    std::string reason;

    static auto fields(auto& self, auto& visit) {
        return visit(self.name, self.type, self.platform, self.state, self.reason);
    }
};

struct Answer {
    Terms terms;
    std::vector<engine::AssetReport> assets;
    std::uint64_t silently_fresh = 0;
    std::vector<std::string> removed;
    std::vector<Diagnostic> diagnostics;
    std::vector<std::string> unmatched;
    std::vector<StatusRow> rows;

    static auto fields(auto& self, auto& visit) {
        return visit(self.terms, self.assets, self.silently_fresh, self.removed, self.diagnostics, self.unmatched,
                     self.rows);
    }
};

/// Differs between any two builds of Smelt.
std::string executable_identity();

/// Asks the agent of the project at `root`. Nothing if none runs, or it declines.
std::optional<Answer> ask(const std::string& root, const Command& command);

} // namespace smelt::agent
