#include "cli/commands.hpp"

#include "base/parallel.hpp"
#include "cli/json.hpp"
#include "engine/worker.hpp"
#include "front/types.hpp"
#include "os/folders.hpp"
#include "os/memory.hpp"
#include "remote/farm/order.hpp"
#include "script/plugins.hpp"

#include <algorithm>
#include <cstdio>

namespace smelt::cli {

constexpr const char* unwritable_output = "can't write to standard output";

int Invocation::jobs() const {
    return arguments.jobs > 0 ? arguments.jobs : core_count();
}

int run(std::span<const std::string> words) {
    os::reuse_freed_memory();
    if (words.size() == 1 && words.front() == worker_word) engine::serve_as_worker(built_in_types(), load_definition);
    if (words.size() == 1 && words.front() == remote::farm_word) return remote::serve_order(built_in_types());
    if (words.size() == 2 && words.front() == script::describe_plugin_word) script::serve_plugin_description(words[1]);

    // Usage errors, too, come as JSON when that was asked for.
    Arguments arguments{.json = std::ranges::count(words, "--json") > 0};
    Console console;
    Invocation invocation{arguments, console};
    try {
        arguments = parse_arguments(words);
        if (!arguments.command) return exit_success;
        console.set_quiet(arguments.quiet);
        if (!arguments.folder.empty()) os::set_working_folder(arguments.folder);
        const ThreadLimit limit(invocation.jobs());
        const int status = arguments.command(invocation);
        // Otherwise a full disk would leave a script with half a report and a status of success.
        if (std::fflush(stdout) != 0 || std::ferror(stdout)) throw Error(unwritable_output);
        return status;
    } catch (const std::exception&) {
        const Diagnostic failure = std::ferror(stdout) ? Diagnostic{.message = unwritable_output} : current_failure();
        console.report(failure);
        if (arguments.json && !std::ferror(stdout)) print_json({{"error", to_json(failure)}});
        return std::ferror(stdout) ? exit_failed : invocation.status_on_error;
    }
}

} // namespace smelt::cli
