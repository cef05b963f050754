#pragma once

#include <chrono>
#include <map>
#include <string>
#include <vector>

namespace smelt::remote {

using Seconds = std::chrono::duration<double>;

/// What proves who we are, and who the server is. No part of it may reach a message.
struct Credentials {
    std::map<std::string, std::string> headers;
    /// Paths of PEM files.
    std::string authority;
    std::string certificate;
    std::string key;

    bool operator==(const Credentials&) const = default;
};

/// Where a cache or a farm is, and how to treat it.
struct Server {
    enum class Protocol { Folder, Http, Grpc };

    Protocol protocol = Protocol::Folder;
    bool is_secure = false;
    /// "HOST:PORT".
    std::string address;
    /// The folder, or what goes before "/ac/" and "/cas/".
    std::string path;
    /// The URL, without any user or password.
    std::string shown;
    std::string instance;
    Credentials credentials;
    /// For an answer, or for more of one.
    Seconds timeout{10};
    int retries = 2;

    bool operator==(const Server&) const = default;

    /// For whatever the server said: with our secrets blanked, on one short line.
    std::string discreet(std::string text) const;
};

/// Takes the credentials from the URL, the environment or the user's own file, the first that has them. Throws Error
/// for a URL that is malformed, or that `is_in_project` and holds a password.
Server find_server(std::string_view url, bool is_in_project);

} // namespace smelt::remote
