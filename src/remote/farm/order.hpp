#pragma once

// An action as files. Its input root has the order, and a file for each blob, named by its digest. Its one output is a
// Verdict. A run that fails exits with another status than 0, so that no server keeps it.

#include "engine/action.hpp"
#include "engine/compiler.hpp"

#include <variant>

namespace smelt::remote {

/// Makes `smelt` run the order in its working folder. The number changes with anything in this file.
constexpr std::string_view farm_word = "--farm-action-1";
constexpr const char* order_file = "order";
constexpr const char* verdict_file = "verdict";

/// The compiler failed, and would say why on any machine.
constexpr int exit_compiler_failed = 3;
/// The farm's Smelt has another version of that compiler.
constexpr int exit_other_version = 4;

struct Order {
    std::string compiler_version;
    engine::Action action;
    /// Sorted. The compiler may not ask for them all.
    std::vector<engine::Read> answers;

    static auto fields(auto& self, auto& visit) { return visit(self.compiler_version, self.action, self.answers); }
};

struct Verdict {
    /// In the compiler's order. With no result, the last is one that the order doesn't answer.
    std::vector<engine::Request> requests;
    std::optional<engine::Result> result;
    /// Those that the result names.
    engine::Blobs blobs;

    static auto fields(auto& self, auto& visit) { return visit(self.requests, self.result, self.blobs); }
};

/// On a farm's machine. Returns the exit status.
int serve_order(engine::Compilers compilers);

} // namespace smelt::remote
