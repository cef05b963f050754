#include "agent/address_file.hpp"

#include "base/paths.hpp"
#include "front/json.hpp"
#include "os/secrets.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <random>

namespace smelt::agent {
namespace {

constexpr const char* address_path = ".smelt/agent.json";
constexpr const char* usual_path = ".smelt/last-agent.json";
constexpr const char* lock_path = ".smelt/agent.lock";

std::optional<Contact> read_contact(const std::string& path) try {
    const auto json = front::Json::parse(os::read_file(path));
    return Contact{json.at("port"), json.at("token")};
} catch (const std::exception&) {
    return std::nullopt;
}

[[noreturn]] void refuse_second_agent() {
    const auto contact = read_contact(address_path);
    throw Error("this project has an agent already", contact ? "it is at " + address_of(*contact) : "");
}

} // namespace

AddressFile::AddressFile() : lock_(lock_path, refuse_second_agent) {
    os::remove_file(address_path);
}

AddressFile::~AddressFile() {
    std::error_code ignored;
    if (published_ && read_contact(address_path).value_or(Contact()).port == published_->port)
        std::filesystem::remove(address_path, ignored);
}

Contact AddressFile::usual() {
    // One that others can read, such as a copy out of version control, is no secret.
    const auto last = os::is_private(usual_path) ? read_contact(usual_path) : std::nullopt;
    if (last && last->token.size() == 32 && last->token.find_first_not_of("0123456789abcdef") == std::string::npos)
        return *last;
    std::random_device random;
    return {0, fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random())};
}

void AddressFile::publish(const Contact& contact) {
    const std::string text = front::to_text({{"port", contact.port}, {"token", contact.token}}) + '\n';
    os::write_private_file(usual_path, as_bytes(text));
    os::write_private_file(address_path, as_bytes(text));
    const std::lock_guard lock(mutex_);
    published_ = contact;
}

void AddressFile::restore() try {
    std::unique_lock lock(mutex_);
    if (!published_ || os::stamp_of(lock_path)) return;
    lock_ = os::FileLock(lock_path, refuse_second_agent);
    const Contact contact = *published_;
    lock.unlock();
    publish(contact);
} catch (const Error&) {
    return; // The whole project may be on its way out.
}

std::optional<Contact> find_agent(const std::string& root) {
    // A killed agent leaves its file, and another program may have its port by now.
    auto contact = read_contact(join_path(root, address_path));
    return contact && os::is_locked(join_path(root, lock_path)) ? contact : std::nullopt;
}

std::string address_of(const Contact& contact) {
    return fmt::format("http://127.0.0.1:{}/?token={}", contact.port, contact.token);
}

} // namespace smelt::agent
