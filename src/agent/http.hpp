#pragma once

// HTTP on the loopback interface.

#include "base/error.hpp"

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <optional>

namespace smelt::agent::http {

struct Request {
    std::map<std::string, std::string> query;
    std::string body;

    /// Throws Error if it is missing.
    const std::string& text(const std::string& key) const;

    /// Throws Error unless it is absent, or a number from zero to `most`.
    std::int64_t number(const std::string& key, std::int64_t fallback, std::int64_t most = INT64_MAX) const;
};

struct Response {
    std::string type;
    std::string body;
};

/// A handler's other exceptions mean a bad request.
struct NotFound : Error {
    using Error::Error;
};

struct Route {
    std::function<Response(const Request&)> handle;
    std::size_t largest_body = 16 << 20;
};

/// By method and path: "GET /api/assets". Those under /api/ take the token.
using Routes = std::map<std::string, Route>;

class Server {
public:
    Server(Routes routes, std::string token);
    /// Waits for the handlers that are running.
    ~Server();

    /// Returns the port, or nothing if it is taken. Zero is any. Connections wait until `start`.
    std::optional<int> bind(int port);
    void start();

    /// When one was last admitted, or else when this was made.
    std::chrono::steady_clock::time_point last_request() const;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

/// The answer's body, if that is a success.
std::optional<std::string> post(int port, const std::string& token, const std::string& path, std::string_view body,
                                std::chrono::seconds patience);

} // namespace smelt::agent::http
