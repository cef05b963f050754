#pragma once

// What smelt and smelt-grpc say to each other. The relay knows no message of any service.
//
//   first channel: Target, then an end of a new channel for each call. When it closes, the relay exits.
//   a call's:      smelt: method, requests, an empty message     relay: a Reply for each step
//
// Closing a call's channel cancels it.

#include "base/bytes.hpp"

#include <map>
#include <string>

namespace smelt::remote::relay {

/// Changes with anything in this file.
constexpr std::string_view word = "--relay-1";

struct Target {
    std::string address;
    bool is_secure = false;
    /// PEM texts.
    std::string authority;
    std::string certificate;
    std::string key;
    std::map<std::string, std::string> headers;

    static auto fields(auto& self, auto& visit) {
        return visit(self.address, self.is_secure, self.authority, self.certificate, self.key, self.headers);
    }
};

/// A request goes after this byte, since it may be empty itself.
constexpr std::uint8_t request_mark = 1;

struct Reply {
    enum class Kind { Sent, Response, Ended };

    Kind kind = Kind::Ended;
    /// A response, or the text of the status.
    Bytes bytes;
    int code = 0;

    static auto fields(auto& self, auto& visit) { return visit(self.kind, self.bytes, self.code); }
};

} // namespace smelt::remote::relay
