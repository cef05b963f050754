#pragma once

#include "cli/harness/scenario.hpp"

namespace smelt::test {

/// Whether a condition comes true within a minute. One that throws, as reading a file in flux may, isn't true yet.
bool eventually(const std::function<bool()>& condition);

using Headers = std::map<std::string, std::string>;

/// Calls an agent's API. In its answers, `status` is HTTP's and `out` the body.
class Client {
public:
    Client() = default;
    Client(int at, std::string secret) : port(at), token(std::move(secret)) {}

    /// With the token, unless the headers give another. An empty header isn't sent.
    Result get(const std::string& path, Headers headers = {}) const {
        return call("GET", path, "", std::move(headers));
    }
    Result post(const std::string& path, std::string_view body, Headers headers = {}) const {
        return call("POST", path, body, std::move(headers));
    }

    int port = 0;
    std::string token;

private:
    Result call(const std::string& method, const std::string& path, std::string_view body, Headers headers) const;
};

/// A running `smelt watch`.
class Agent : public Client {
public:
    /// Returns once it answers.
    explicit Agent(const Project& project, Words words = {}, Launch launch = {});

    /// Empty if it isn't listed.
    std::string state(const std::string& name) const;
    bool reaches(const std::string& name, const std::string& state) const;

    /// Waits until no asset is unknown, pending or in progress.
    bool comes_to_rest() const;

    Result stop();

    SmeltProcess process;
};

/// Copies .txt files. Makes .out from .slow through a tool that logs each start, and ends only once there is a `gate`.
struct Watched : Scenario {
    Watched();

    bool becomes(const std::string& product, const std::string& text) const {
        return eventually([&] { return read("game/pc/" + product) == text; });
    }
    bool goes(const std::string& product) const {
        return eventually([&] { return !has("game/pc/" + product); });
    }

    /// Returns once an agent has dealt with all that has happened so far.
    void catch_up();

    std::string rules;
    int catch_ups = 0;
};

} // namespace smelt::test
