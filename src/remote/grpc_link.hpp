#pragma once

#include "os/channel.hpp"
#include "os/process.hpp"
#include "remote/messages.hpp"
#include "remote/trouble.hpp"

namespace smelt::remote {

/// gRPC's status codes, as far as they are told apart.
enum class Code {
    Ok = 0,
    Cancelled = 1,
    Unknown = 2,
    InvalidArgument = 3,
    DeadlineExceeded = 4,
    NotFound = 5,
    AlreadyExists = 6,
    PermissionDenied = 7,
    ResourceExhausted = 8,
    FailedPrecondition = 9,
    Aborted = 10,
    Unimplemented = 12,
    Internal = 13,
    Unavailable = 14,
    Unauthenticated = 16
};

struct Status {
    Code code = Code::Ok;
    std::string message;

    /// From a google.rpc.Status.
    static Status read(const Fields& fields);

    bool may_pass() const;

    /// Throws Trouble unless all is well.
    void check() const;
};

/// One call: requests first, then responses. Letting it go cancels it. Waiting throws Trouble or os::Interrupted.
class GrpcCall {
public:
    GrpcCall(os::Channel channel, std::string_view method, Seconds timeout);

    void send(const Message& request);

    /// Nothing at the end, when `status` is known.
    std::optional<Bytes> receive();

    /// Whether `receive` would return at once. It waits for that as long as it is given.
    bool has_news(Seconds patience);

    void ignore_interrupts() { channel_.ignore_interrupts(); }

    Status status;

private:
    template <typename Work>
    auto guarded(const Work& work);

    os::Channel channel_;
    Pace pace_;
    bool is_sending_ = true;
};

/// A connection to a gRPC server, through a smelt-grpc that is started at first need. Any thread may call.
class GrpcLink {
public:
    explicit GrpcLink(Server to) : server(std::move(to)) {}

    /// The channel for a GrpcCall.
    os::Channel open();

    /// A call with one request and one response.
    std::pair<Status, Bytes> call(std::string_view method, const Message& request);

    const Server server;

private:
    void start();

    std::mutex mutex_;
    std::optional<os::Process> relay_;
    std::optional<os::Channel> control_;
};

/// "/build.bazel.remote.execution.v2." and then `name`.
std::string remote_method(std::string_view name);

/// Unique, in the form that the protocol asks for.

} // namespace smelt::remote
