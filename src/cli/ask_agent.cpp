#include "cli/ask_agent.hpp"

#include "front/project.hpp"
#include "os/folders.hpp"
#include "os/process.hpp"

namespace smelt::cli {
namespace {

bool agree(const agent::Terms& terms, const Arguments& arguments, const std::string& root) {
    for (std::size_t i = 0; i < terms.variables.size(); ++i) {
        const std::string value = os::environment_variable(terms.variables[i].c_str()).value_or("");
        if (digest_of(as_bytes(value)).hex() != terms.values.at(i)) return false;
    }
    return terms.root == root && terms.cache == cache_folder(os::working_folder()) &&
           terms.assignments == arguments.assignments &&
           terms.platforms == (arguments.platforms.empty() ? terms.default_platforms : arguments.platforms);
}

} // namespace

std::optional<agent::Answer> ask_agent(Invocation& invocation, agent::Command::Kind kind) {
    using Kind = agent::Command::Kind;
    const Arguments& arguments = invocation.arguments;
    const auto root = project::find_root(os::working_folder());
    const auto greeting = root ? agent::ask(*root, {Kind::Greet}) : std::nullopt;
    if (!greeting || !agree(greeting->terms, arguments, *root)) return std::nullopt;
    if (greeting->terms.is_busy && kind == Kind::Status) return std::nullopt;
    if (greeting->terms.is_busy) invocation.console.say("The agent is converting; waiting for it to finish.");

    // On the way it may have read other settings, or more of the environment.
    auto answer = agent::ask(*root, {kind, os::working_folder(), arguments.paths});
    if (!answer || !agree(answer->terms, arguments, *root)) return std::nullopt;
    if (arguments.verbose) invocation.console.say("The agent answered.");
    return answer;
}

} // namespace smelt::cli
