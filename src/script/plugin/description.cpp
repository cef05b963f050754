#include "script/plugin/description.hpp"

#include "base/serial.hpp"
#include "os/channel.hpp"
#include "os/files.hpp"
#include "os/process.hpp"
#include "script/plugin/library.hpp"
#include "script/plugins.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <thread>

namespace smelt::script::plugin {
namespace {

constexpr std::chrono::seconds load_time_limit(10);

/// The parts, or why there are none.
using Reply = std::variant<std::vector<Part>, std::string>;

/// As kept in the cache.
struct Sealed {
    Digest digest;
    Bytes parts;

    static auto fields(auto& self, auto& visit) { return visit(self.digest, self.parts); }
};

Reply converse(const std::string& path) {
    auto [ours, theirs] = os::Channel::make_pair();
    os::Process process({os::own_executable(), std::string(describe_plugin_word), path},
                        std::array{&theirs.descriptor()});
    // While this process holds the other end too, a crash doesn't close it.
    theirs = os::Channel(os::Descriptor());
    ours.set_deadline(os::Channel::Clock::now() + load_time_limit);
    try {
        return deserialize<Reply>(ours.receive());
    } catch (const os::ChannelClosed&) {
        return fmt::format("it {} while loading", process.end());
    } catch (const os::ChannelTimedOut&) {
        return fmt::format("it was still loading after {} s", load_time_limit.count());
    }
}

/// Keeps a plugin that hangs from outliving a parent that was killed.
[[noreturn]] void end_with_parent(os::Channel& parent) {
    try {
        for (;;) parent.receive();
    } catch (const os::ChannelClosed&) {
        std::_Exit(EXIT_SUCCESS);
    }
}

Reply describe(const std::string& path) {
    try {
        return load_parts(path);
    } catch (const std::exception&) {
        return current_failure().message;
    }
}

} // namespace

std::vector<Part> ask_for_description(const std::string& path) {
    Reply reply = converse(path);
    if (const auto* cause = std::get_if<std::string>(&reply)) throw load_error(path, *cause);
    return std::get<std::vector<Part>>(std::move(reply));
}

void serve_description(const std::string& path) {
    os::set_process_name("smelt-plugin");
    os::Channel parent(os::inherited_descriptor(0));
    std::thread(end_with_parent, std::ref(parent)).detach();
    try {
        parent.send(serialize(describe(path)));
    } catch (const os::ChannelClosed&) {
        std::_Exit(EXIT_FAILURE);
    }
    std::_Exit(EXIT_SUCCESS);
}

std::optional<std::vector<Part>> read_description(const std::string& file) {
    try {
        const auto sealed = deserialize<Sealed>(os::read_file(file));
        if (digest_of(sealed.parts) != sealed.digest) return std::nullopt;
        return deserialize<std::vector<Part>>(sealed.parts);
    } catch (const Error&) {
        return std::nullopt;
    }
}

void keep_description(const std::string& file, const std::vector<Part>& parts) {
    const Bytes bytes = serialize(parts);
    try {
        os::write_file(file, serialize(Sealed{digest_of(bytes), bytes}));
    } catch (const Error&) { // NOLINT(bugprone-empty-catch)
    }
}

} // namespace smelt::script::plugin
