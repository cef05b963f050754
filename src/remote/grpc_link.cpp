#include "remote/grpc_link.hpp"

#include "base/paths.hpp"
#include "base/serial.hpp"
#include "base/uuid.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"
#include "remote/relay/protocol.hpp"

#include <fmt/core.h>

namespace smelt::remote {
namespace {

using Kind = Trouble::Kind;
using relay::Reply;

relay::Target target_of(const Server& server) {
    const auto text_of = [&](const std::string& path) {
        return path.empty() || !server.is_secure ? std::string() : std::string(as_text(os::read_file(path)));
    };
    const auto& [headers, authority, certificate, key] = server.credentials;
    relay::Target target{server.address,       server.is_secure, text_of(authority),
                         text_of(certificate), text_of(key),     headers};
    // Some servers refuse a call without it.
    const Message metadata = Message().add(1, Message().add(1, "smelt").add(2, SMELT_VERSION)).add(3, random_uuid());
    target.headers["build.bazel.remote.execution.v2.requestmetadata-bin"] = as_text(metadata.view());
    return target;
}

} // namespace

std::string remote_method(std::string_view name) {
    return fmt::format("/build.bazel.remote.execution.v2.{}", name);
}

Status Status::read(const Fields& fields) {
    return {static_cast<Code>(fields.number(1)), fields.text(2)};
}

bool Status::may_pass() const {
    using enum Code;
    return code == Unavailable || code == Unknown || code == Internal || code == Aborted || code == ResourceExhausted ||
           code == Cancelled;
}

void Status::check() const {
    using enum Code;
    if (code == Ok) return;
    const char* what = code == Unauthenticated || code == PermissionDenied ? "it refuses these credentials"
                       : code == Unavailable                               ? "it can't be reached"
                       : code == ResourceExhausted                         ? "it is full"
                                                                           : "it fails";
    throw Trouble{may_pass() ? Kind::Passing : Kind::Lasting,
                  fmt::format("{} (gRPC status {}: {})", what, static_cast<int>(code), message)};
}

template <typename Work>
auto GrpcCall::guarded(const Work& work) {
    channel_.set_deadline(pace_.deadline());
    try {
        return work();
    } catch (const os::ChannelClosed&) {
        throw Trouble{Kind::Passing, "smelt-grpc has ended"};
    } catch (const os::ChannelTimedOut&) {
        pace_.give_up();
    }
}

GrpcCall::GrpcCall(os::Channel channel, std::string_view method, Seconds timeout)
    : channel_(std::move(channel)), pace_(timeout) {
    guarded([&] { channel_.send(as_bytes(method)); });
}

void GrpcCall::send(const Message& request) {
    Bytes marked{relay::request_mark};
    append(marked, request.view());
    guarded([&] {
        channel_.send(marked);
        channel_.receive();
    });
    pace_.add(marked.size());
}

std::optional<Bytes> GrpcCall::receive() {
    auto reply = guarded([&] {
        if (std::exchange(is_sending_, false)) channel_.send(ByteView());
        return deserialize<Reply>(channel_.receive());
    });
    pace_.add(reply.bytes.size());
    if (reply.kind == Reply::Kind::Response) return std::move(reply.bytes);
    status = {static_cast<Code>(reply.code), std::string(as_text(reply.bytes))};
    return std::nullopt;
}

bool GrpcCall::has_news(Seconds patience) {
    pace_.restart();
    if (std::exchange(is_sending_, false)) guarded([&] { channel_.send(ByteView()); });
    return channel_.becomes_readable(Clock::now() + std::chrono::ceil<Clock::duration>(patience));
}

void GrpcLink::start() try {
    const std::string program = join_path(folder_of(os::real_path(os::own_executable())), "smelt-grpc");
    if (!os::stamp_of(program))
        throw Trouble{Kind::Lasting, fmt::format("gRPC needs '{}', which isn't installed", program)};
    const Bytes target = serialize(target_of(server));
    auto [ours, theirs] = os::Channel::make_pair();
    relay_.emplace(std::vector{program, std::string(relay::word)}, std::array{&theirs.descriptor()});
    control_.emplace(std::move(ours)).send(target);
} catch (const Error& error) {
    throw Trouble{Kind::Lasting, error.what()};
}

os::Channel GrpcLink::open() try {
    auto [ours, theirs] = os::Channel::make_pair();
    const std::lock_guard lock(mutex_);
    if (!relay_ || !relay_->is_running()) start();
    control_->send(theirs);
    return std::move(ours);
} catch (const os::ChannelClosed&) {
    throw Trouble{Kind::Passing, "smelt-grpc has ended"};
} catch (const Error& error) {
    throw Trouble{Kind::Passing, error.what()};
}

std::pair<Status, Bytes> GrpcLink::call(std::string_view method, const Message& request) {
    GrpcCall call(open(), method, server.timeout);
    call.send(request);
    Bytes response;
    while (auto next = call.receive()) response = std::move(*next);
    return {std::move(call.status), std::move(response)};
}

} // namespace smelt::remote
