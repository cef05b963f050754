#include "cli/json.hpp"
#include "front/describe.hpp"

namespace smelt::cli {

int run_dump(Invocation& invocation) {
    const std::string& path = invocation.arguments.input;
    const os::InputFile file(path);
    invocation.status_on_error = exit_failed;

    const Json json = describe_file(path, file, invocation.arguments.frames);
    invocation.arguments.json ? print_json(json) : print_outline(json);
    return exit_success;
}

} // namespace smelt::cli
