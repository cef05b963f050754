#include "base/byte_io.hpp"
#include "base/paths.hpp"
#include "os/interrupt.hpp"
#include "os/memory.hpp"
#include "remote/storage/files.hpp"
#include "remote/storage/http_text.hpp"

#include <fmt/core.h>
#include <httplib.h>

namespace smelt::remote {
namespace {

using Kind = Trouble::Kind;

[[noreturn]] void refuse(int status) {
    if (status == 413) throw Trouble{Kind::TooLarge, "it is full, or takes nothing so large (HTTP status 413)"};
    const char* what = status == 401 || status == 403 ? "it refuses these credentials"
                       : status == 507                ? "it is full"
                                                      : "it fails";
    const bool may_pass = status == 429 || (status >= 500 && status != 507);
    throw Trouble{may_pass ? Kind::Passing : Kind::Lasting, fmt::format("{} (HTTP status {})", what, status)};
}

[[noreturn]] void refuse(httplib::Error error) {
    using enum httplib::Error;
    if (error == SSLServerVerification || error == SSLLoadingCerts)
        throw Trouble{Kind::Lasting, "its certificate isn't trusted"};
    throw Trouble{Kind::Passing, error == Connection      ? "it can't be reached"
                                 : error == SSLConnection ? "TLS fails"
                                                          : "it broke off"};
}

class HttpFiles final : public Files {
public:
    explicit HttpFiles(Server server) : server_(std::move(server)) {}

    std::optional<Bytes> read(const std::string& name, std::uint64_t most, Pace& pace) override {
        constexpr std::uint64_t most_reserved = 1 << 30;
        Bytes bytes;
        bool is_found = false;
        const auto take_headers = [&](const httplib::Response& response) {
            is_found = response.status == 200;
            if (is_found)
                bytes.reserve(
                    std::min({response.get_header_value<std::uint64_t>("Content-Length"), most, most_reserved}));
            os::prefer_large_pages({bytes.data(), bytes.capacity()});
            return true;
        };
        const auto take_piece = [&](const char* data, std::size_t size) {
            if (is_found) append(bytes, as_bytes(std::string_view(data, size)));
            if (is_found) pace.add(size);
            return bytes.size() <= most && Clock::now() < pace.deadline();
        };
        const int status =
            request([&](httplib::Client& client) { return client.Get(path_of(name), take_headers, take_piece); },
                    [&] { return bytes.size() > most; });
        if (status == 404) return std::nullopt;
        if (status != 200) refuse(status);
        return bytes;
    }

    bool has(const std::string& name) override {
        const int status = request([&](httplib::Client& client) { return client.Head(path_of(name)); });
        if (status != 200 && status != 404) refuse(status);
        return status == 200;
    }

    void write(const std::string& name, ByteView bytes, Pace& pace) override {
        const auto give_piece = [&](std::size_t at, std::size_t left, httplib::DataSink& sink) {
            const std::size_t size = std::min(left, piece_size);
            const bool is_sent = sink.write(as_text(bytes).data() + at, size);
            pace.add(size);
            return is_sent;
        };
        const int status = request([&](httplib::Client& client) {
            return client.Put(path_of(name), bytes.size(), give_piece, "application/octet-stream");
        });
        if (status / 100 != 2) refuse(status);
    }

private:
    std::string path_of(const std::string& name) const { return '/' + join_path(server_.path, name); }

    /// Returns the status. A connection that served well is kept for the next.
    int request(
        const std::function<httplib::Result(httplib::Client&)>& send,
        const std::function<bool()>& has_enough = [] { return false; }) {
        os::ignore_broken_pipes();
        std::unique_ptr<httplib::Client> client = take_client();
        const httplib::Result result = send(*client);
        if (!result && has_enough()) return 200;
        if (!result) refuse(result.error());
        const std::lock_guard lock(mutex_);
        idle_.push_back(std::move(client));
        return result->status;
    }

    std::unique_ptr<httplib::Client> take_client() {
        if (const std::lock_guard lock(mutex_); !idle_.empty()) {
            auto client = std::move(idle_.back());
            idle_.pop_back();
            return client;
        }
        const Credentials& credentials = server_.credentials;
        auto client = std::make_unique<httplib::Client>((server_.is_secure ? "https://" : "http://") + server_.address,
                                                        credentials.certificate, credentials.key);
        if (!client->is_valid()) throw Trouble{Kind::Lasting, "our certificate or key can't be read"};
        // The pace decides. These only end a thread that it has left behind.
        const auto patience = std::chrono::ceil<std::chrono::seconds>(server_.timeout * 2);
        client->set_connection_timeout(patience);
        client->set_read_timeout(patience);
        client->set_write_timeout(patience);
        client->set_keep_alive(true);
        client->set_tcp_nodelay(true);
        client->set_default_headers({credentials.headers.begin(), credentials.headers.end()});
        if (server_.is_secure && !credentials.authority.empty()) client->set_ca_cert_path(credentials.authority);
        return client;
    }

    const Server server_;
    std::mutex mutex_;
    std::vector<std::unique_ptr<httplib::Client>> idle_;
};

} // namespace

std::string basic_authorization(const std::string& user, const std::string& password) {
    return httplib::make_basic_authentication_header(user, password).second;
}

std::string unescape_url(std::string_view text) {
    return httplib::detail::decode_url(std::string(text), false);
}

std::shared_ptr<Files> make_http_files(const Server& server) {
    return std::make_shared<HttpFiles>(server);
}

} // namespace smelt::remote
