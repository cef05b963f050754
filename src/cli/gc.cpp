#include "base/text.hpp"
#include "cli/json.hpp"
#include "cli/open_project.hpp"
#include "engine/trim.hpp"
#include "front/dialects.hpp"
#include "os/folders.hpp"
#include "os/process.hpp"

#include <fmt/core.h>

namespace smelt::cli {

int run_gc(Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    // A cache that checkouts share belongs to no project. The lock isn't needed either way.
    const bool is_alone = os::environment_variable("SMELT_CACHE_DIR") && !project::find_root(os::working_folder());
    const std::string folder = cache_folder(is_alone ? os::working_folder() : enter_project());
    const project::Limits limits =
        is_alone || arguments.max_size ? project::Limits() : load_config(load_extensions(folder, true)).limits;
    const std::uint64_t limit = arguments.max_size.value_or(cache_limit(limits));
    invocation.status_on_error = exit_failed;

    const engine::Trimmed trimmed = engine::trim_cache(folder, limit, arguments.dry_run);
    invocation.console.say(fmt::format("{} {} in {}; the cache has {} of its {}",
                                       arguments.dry_run ? "Would remove" : "Removed",
                                       describe_size(trimmed.removed_bytes), count_of(trimmed.removed_files, "file"),
                                       describe_size(trimmed.kept_bytes), describe_size(limit)));
    if (trimmed.kept_bytes > limit) invocation.console.say("The rest is in use by a running build.");
    if (arguments.json) {
        print_json({{"removed", trimmed.removed_files},
                    {"removed_bytes", trimmed.removed_bytes},
                    {"files", trimmed.kept_files},
                    {"size", trimmed.kept_bytes},
                    {"limit", limit}});
    }
    return exit_success;
}

} // namespace smelt::cli
