#pragma once

#include "os/files.hpp"

#include <mutex>

namespace smelt::agent {

struct Contact {
    int port = 0;
    std::string token;
};

/// Makes this process the agent of the project in the working folder, for as long as it lives.
class AddressFile {
public:
    /// Throws Error, with its address, if the project has an agent already.
    AddressFile();
    AddressFile(const AddressFile&) = delete;
    ~AddressFile();

    /// The last agent's, so that open pages and running games find this one. Else no port, and a new token.
    static Contact usual();

    void publish(const Contact& contact);

    /// From any thread, after .smelt/ may have been deleted.
    void restore();

private:
    os::FileLock lock_;
    std::mutex mutex_;
    std::optional<Contact> published_;
};

/// Nothing unless one is running.
std::optional<Contact> find_agent(const std::string& root);

std::string address_of(const Contact& contact);

} // namespace smelt::agent
