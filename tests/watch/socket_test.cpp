#include "base/error.hpp"
#include "os/socket.hpp"
#include "watch/listener.hpp"

#include <gmock/gmock.h>

namespace smelt::os {
namespace {

using namespace testing;
using namespace std::chrono_literals;

TEST(Address, IsANameOrANumberWithAPort) {
    EXPECT_EQ(parse_address("127.0.0.1:9001"), (Address{"127.0.0.1", 9001}));
    EXPECT_EQ(parse_address("dev-kit.example:65535"), (Address{"dev-kit.example", 65535}));
    EXPECT_EQ(parse_address("[::1]:1"), (Address{"::1", 1}));
    EXPECT_EQ(to_string(parse_address("[fe80::1%eth0]:80")), "[fe80::1%eth0]:80");
}

TEST(Address, AnythingElseIsRefused) {
    for (const char* text : {"", "9001", "host", "host:", ":9001", "host:0", "host:65536", "host:-1", "host:80x",
                             "::1:80", "[::1]", "[host]:80", "a b:80", "tcp://host:80", "127.0.0.256:80"}) {
        EXPECT_THROW(parse_address(text), Error) << text;
    }
}

TEST(Socket, ReachesANameAndEitherKindOfNumber) {
    for (const std::string host : {"127.0.0.1", "localhost", "::1"}) {
        const test::Listener listener(host == "::1");
        if (!listener) GTEST_SKIP() << "this machine has no " << host;
        send_once({host, listener.port()}, as_bytes(host), 60s);
        EXPECT_EQ(listener.next(), host);
    }
}

TEST(Socket, GivesUpOnAListenerThatNeverReads) {
    const test::Listener listener;
    EXPECT_THAT([&] { send_once({"127.0.0.1", listener.port()}, Bytes(64 << 20), 200ms); },
                ThrowsMessage<Error>(AnyOf(HasSubstr("timed out"), HasSubstr("in time"))));
}

} // namespace
} // namespace smelt::os
