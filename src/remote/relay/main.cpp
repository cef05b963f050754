// smelt-grpc: carries smelt's calls to a gRPC server.

#include "base/serial.hpp"
#include "os/channel.hpp"
#include "os/process.hpp"
#include "remote/relay/protocol.hpp"

#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/security/credentials.h>

#include <cstdio>
#include <thread>

namespace smelt::remote::relay {
namespace {

std::shared_ptr<grpc::Channel> connect(const Target& target) {
    constexpr int largest_message = 64 << 20, first_pause_ms = 100;
    grpc::ChannelArguments arguments;
    arguments.SetMaxReceiveMessageSize(largest_message);
    arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, first_pause_ms);
    const auto credentials = target.is_secure ? grpc::SslCredentials({target.authority, target.key, target.certificate})
                                              : grpc::InsecureChannelCredentials();
    return grpc::CreateCustomChannel("dns:///" + target.address, credentials, arguments);
}

/// Every kind of call is, on the wire, a stream of requests and then one of responses.
class Call {
public:
    Call(grpc::GenericStub& stub, const Target& target, os::Channel& smelt) : smelt_(smelt) {
        for (const auto& [name, value] : target.headers) context_.AddMetadata(name, value);
        stream_ = stub.PrepareCall(&context_, std::string(as_text(smelt.receive())), &queue_);
    }

    void run() {
        stream_->StartCall(this);
        bool is_open = await();
        try {
            for (Bytes request = smelt_.receive(); !request.empty(); request = smelt_.receive()) {
                const grpc::Slice slice(request.data() + 1, request.size() - 1);
                if (is_open) stream_->Write(grpc::ByteBuffer(&slice, 1), this);
                is_open = is_open && await();
                smelt_.send(serialize(Reply{Reply::Kind::Sent}));
            }
            if (is_open) stream_->WritesDone(this), await();
            for (grpc::ByteBuffer response; stream_->Read(&response, this), await();) {
                grpc::Slice slice;
                if (!response.DumpToSingleSlice(&slice).ok()) break;
                smelt_.send(serialize(Reply{Reply::Kind::Response, {slice.begin(), slice.end()}}));
            }
        } catch (const os::ChannelClosed&) {
            context_.TryCancel();
        }
        grpc::Status status;
        stream_->Finish(&status, this);
        await();
        smelt_.send(serialize(Reply{Reply::Kind::Ended, to_bytes(status.error_message()), status.error_code()}));
    }

private:
    /// Returns whether the one step under way succeeded.
    bool await() {
        constexpr std::chrono::milliseconds between_looks(50);
        void* tag = nullptr;
        bool succeeded = false;
        while (queue_.AsyncNext(&tag, &succeeded, std::chrono::system_clock::now() + between_looks) !=
               queue_.GOT_EVENT) {
            if (smelt_.is_hung_up()) context_.TryCancel();
        }
        return succeeded;
    }

    os::Channel& smelt_;
    grpc::CompletionQueue queue_;
    grpc::ClientContext context_;
    std::unique_ptr<grpc::GenericClientAsyncReaderWriter> stream_;
};

void carry(grpc::GenericStub& stub, const Target& target, os::Channel smelt) {
    try {
        Call(stub, target, smelt).run();
    } catch (const os::ChannelClosed&) {
        return;
    }
}

[[noreturn]] void serve() {
    // The library's log may quote headers, and smelt says all that matters.
    gpr_set_log_function([](gpr_log_func_args*) {});
    os::Channel smelt(os::inherited_descriptor(0));
    try {
        static const auto target = deserialize<Target>(smelt.receive());
        static grpc::GenericStub stub(connect(target));
        for (;;) std::thread(carry, std::ref(stub), std::cref(target), smelt.receive_channel()).detach();
    } catch (const os::ChannelClosed&) {
        std::_Exit(EXIT_SUCCESS);
    }
}

} // namespace
} // namespace smelt::remote::relay

int main(int count, char** words) try {
    if (count == 2 && words[1] == smelt::remote::relay::word) smelt::remote::relay::serve();
    std::fputs("smelt-grpc is started by a smelt of the same release, for grpc:// servers.\n", stderr);
    return 2;
} catch (...) {
    return EXIT_FAILURE; // To smelt, that is a server's trouble.
}
