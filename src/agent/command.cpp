#include "agent/command.hpp"

#include "agent/address_file.hpp"
#include "agent/http.hpp"
#include "base/serial.hpp"
#include "os/process.hpp"

#include <fmt/core.h>

namespace smelt::agent {

std::string executable_identity() {
    const os::FileStamp stamp = os::stamp_of(os::own_executable()).value_or(os::FileStamp{});
    return fmt::format("{}-{}-{}", stamp.inode, stamp.size, stamp.modified_ns);
}

std::optional<Answer> ask(const std::string& root, const Command& command) {
    using namespace std::chrono_literals;
    const auto contact = find_agent(root);
    if (!contact) return std::nullopt;
    // One that has been suspended mustn't hang every build.
    const std::chrono::seconds patience = command.kind == Command::Kind::Greet ? 2s : 24h;
    const auto body = http::post(contact->port, contact->token, "/api/command?from=" + executable_identity(),
                                 as_text(serialize(command)), patience);
    return body && !body->empty() ? std::optional(deserialize<Answer>(as_bytes(*body))) : std::nullopt;
}

} // namespace smelt::agent
