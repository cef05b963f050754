#include "base/text.hpp"
#include "cli/json.hpp"
#include "front/describe.hpp"

#include <fmt/core.h>

namespace smelt::cli {
namespace {

void print_resolved(Console& console, const Json& blk) {
    for (const Json& warning : blk["diagnostics"])
        console.report({Severity::Warning, {warning["file"], warning["line"]}, warning["message"]});
    auto lines = split(blk["resolved"].get_ref<const std::string&>(), '\n');
    lines.pop_back();
    for (const std::string_view line : lines) fmt::print("{}\n", printable(line));
}

} // namespace

int run_dump(Invocation& invocation) {
    const std::string& path = invocation.arguments.input;
    const os::InputFile file(path);
    invocation.status_on_error = exit_failed;

    const Json json = describe_file(path, file, invocation.arguments.frames);
    if (invocation.arguments.json) {
        print_json(json);
    } else if (json.contains("resolved")) {
        print_resolved(invocation.console, json);
    } else {
        print_outline(json);
    }
    return exit_success;
}

} // namespace smelt::cli
