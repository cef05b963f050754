#pragma once

#include "cli/arguments.hpp"
#include "cli/console.hpp"

namespace smelt::front {}

namespace smelt::cli {

using namespace front;

constexpr int exit_success = 0;
constexpr int exit_failed = 1;
constexpr int exit_usage = 2;

struct Invocation {
    const Arguments& arguments;
    Console& console;
    /// What an Error that ends the command means. A command lowers it once usage and project files have been checked.
    int status_on_error = exit_usage;

    int jobs() const;
};

int run_init(Invocation& invocation);
int run_build(Invocation& invocation);
int run_watch(Invocation& invocation);
int run_convert(Invocation& invocation);
int run_pack(Invocation& invocation);
int run_unpack(Invocation& invocation);
int run_stats(Invocation& invocation);
int run_import(Invocation& invocation);
int run_move(Invocation& invocation);
int run_clean(Invocation& invocation);
int run_gc(Invocation& invocation);
int run_verify(Invocation& invocation);
int run_status(Invocation& invocation);
int run_explain(Invocation& invocation);
int run_deps(Invocation& invocation);
int run_dump(Invocation& invocation);
int run_compare(Invocation& invocation);
int run_options(Invocation& invocation);

/// Runs a command line, given without the program's name, and returns the exit status.
int run(std::span<const std::string> words);

} // namespace smelt::cli
