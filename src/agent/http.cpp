#include "agent/http.hpp"

#include "base/text.hpp"
#include "front/json.hpp"
#include "os/memory.hpp"

#include <fmt/core.h>
#include <httplib.h>
#include <openssl/crypto.h>

#include <charconv>

namespace smelt::agent::http {
namespace {

constexpr const char* loopback = "127.0.0.1";
constexpr int most_connections = 256;

struct Refusal {
    int status = 0;
    std::string message;
};

/// Long polls would starve a pool, and idle threads cost memory.
class ThreadPerConnection final : public httplib::TaskQueue {
public:
    void enqueue(std::function<void()> serve) override {
        std::unique_lock lock(mutex_);
        ended_.wait(lock, [&] { return open_ < most_connections; });
        ++open_;
        std::thread([this, serve = std::move(serve)] {
            const std::clock_t start = std::clock();
            serve();
            // What took long, such as a preview or the whole list, also took much memory.
            if (std::clock() - start > CLOCKS_PER_SEC / 20) os::release_freed_memory();
            const std::lock_guard ending(mutex_);
            --open_;
            ended_.notify_all();
        }).detach();
    }

    void shutdown() override {
        std::unique_lock lock(mutex_);
        ended_.wait(lock, [&] { return open_ == 0; });
    }

private:
    std::mutex mutex_;
    std::condition_variable ended_;
    int open_ = 0;
};

std::optional<std::int64_t> read_number(std::string_view text) {
    std::int64_t number = 0;
    const auto [end, failure] = std::from_chars(text.begin(), text.end(), number);
    return failure == std::errc() && end == text.end() && number >= 0 ? std::optional(number) : std::nullopt;
}

/// At any port, since a tunnel may lead here from another.
bool is_own_host(const std::string& host) {
    const std::size_t colon = host.find(':');
    const std::string name = fold_case(host.substr(0, colon));
    return (name == loopback || name == "localhost") && (colon == host.npos || read_number(host.substr(colon + 1)));
}

void refuse(httplib::Response& response, int status, const Diagnostic& why) {
    response.status = status;
    response.set_content(front::to_text({{"error", front::to_json(why)}}), "application/json");
}

} // namespace

const std::string& Request::text(const std::string& key) const {
    const auto found = query.find(key);
    if (found == query.end()) throw Error(fmt::format("the request needs '{}'", key));
    return found->second;
}

std::int64_t Request::number(const std::string& key, std::int64_t fallback, std::int64_t most) const {
    const auto number = query.contains(key) ? read_number(text(key)) : fallback;
    if (!number || *number > most) throw Error(fmt::format("'{}' must be a number from 0 to {}", key, most));
    return *number;
}

struct Server::Parts {
    Routes routes;
    std::string authorization;
    httplib::Server server;
    std::thread listener;
    mutable std::atomic<std::chrono::steady_clock::time_point> last_request = std::chrono::steady_clock::now();

    const Route* route_of(const httplib::Request& request) const {
        const auto found = routes.find(request.method + ' ' + request.path);
        return found == routes.end() ? nullptr : &found->second;
    }

    std::optional<Refusal> judge(const httplib::Request& request) const {
        const std::string host = request.get_header_value("Host"), given = request.get_header_value("Authorization");
        if (!is_own_host(host) || request.get_header_value_count("Host") != 1)
            return Refusal{403, "this host isn't the agent's"};
        if (request.has_header("Origin") && request.get_header_value("Origin") != "http://" + host) {
            return Refusal{403, "only the agent's own page may call it"};
        }
        const bool has_token = given.size() == authorization.size() &&
                               CRYPTO_memcmp(given.data(), authorization.data(), given.size()) == 0;
        if (request.path.starts_with("/api/") && !has_token)
            return Refusal{401, "the token is missing or wrong; it is in .smelt/agent.json"};

        const Route* route = route_of(request);
        if (!route) return Refusal{404, "there is no such route"};
        if (request.has_header("Transfer-Encoding")) return Refusal{411, "a body needs a Content-Length"};
        const auto size =
            request.has_header("Content-Length") ? read_number(request.get_header_value("Content-Length")) : 0;
        if (!size || request.has_header("Content-Encoding"))
            return Refusal{400, "send the body as it is, with its length"};
        if (std::cmp_less_equal(*size, route->largest_body)) return std::nullopt;
        return Refusal{413, "this route takes at most " + describe_size(route->largest_body)};
    }

    /// Before any body is read.
    httplib::Server::HandlerResponse admit(const httplib::Request& request, httplib::Response& response) const {
        // The library would compress, cut up and parse forms by these, and has no other way to be told not to.
        auto& changed = const_cast<httplib::Request&>(request); // NOLINT(cppcoreguidelines-pro-type-const-cast)
        changed.headers.erase("Accept-Encoding");
        changed.headers.erase("Content-Type");
        changed.ranges.clear();

        // A client that is cut off while it sends never reads why, so a refused body is read too, within reason.
        constexpr std::int64_t most_discarded = 256 << 20;
        const auto size = read_number(request.get_header_value("Content-Length"));
        const bool is_plain = !request.has_header("Transfer-Encoding") && !request.has_header("Content-Encoding");
        if (request.method == "POST" && size && is_plain && (*size <= most_discarded || !judge(request))) {
            return httplib::Server::HandlerResponse::Unhandled;
        }
        serve(request, response, nullptr);
        return httplib::Server::HandlerResponse::Handled;
    }

    void serve(const httplib::Request& request, httplib::Response& response, const httplib::ContentReader* read) const {
        const auto refusal = judge(request);
        std::string body;
        const auto take = [&](const char* data, std::size_t size) {
            if (!refusal) body.append(data, size);
            return true;
        };
        const bool is_whole = !read || (*read)(take);
        if (refusal) refuse(response, refusal->status, {.message = refusal->message});
        if (!refusal && is_whole) answer(request, std::move(body), response);
    }

    void answer(const httplib::Request& request, std::string body, httplib::Response& response) const {
        last_request = std::chrono::steady_clock::now();
        try {
            Response result =
                route_of(request)->handle({{request.params.begin(), request.params.end()}, std::move(body)});
            response.set_header("Content-Type", result.type);
            response.body = std::move(result.body);
        } catch (const NotFound& error) {
            refuse(response, 404, error.diagnostic());
        } catch (...) {
            refuse(response, 400, current_failure());
        }
    }
};

Server::Server(Routes routes, std::string token) : parts_(new Parts{std::move(routes), "Bearer " + std::move(token)}) {
    httplib::Server& server = parts_->server;
    server.new_task_queue = [] { return new ThreadPerConnection; };
    // A refused request's body may go unread, so nothing may follow it.
    server.set_keep_alive_max_count(1).set_keep_alive_timeout(2).set_read_timeout(2).set_tcp_nodelay(true);
    server.set_socket_options([](int socket) {
        const int on = 1;
        setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    });
    server.set_default_headers(
        {{"Cache-Control", "no-store"},
         {"Referrer-Policy", "no-referrer"},
         {"X-Content-Type-Options", "nosniff"},
         {"Content-Security-Policy", "default-src 'self'; img-src 'self' blob: data:; media-src blob:; "
                                     "connect-src 'self' data:; "
                                     "script-src 'self' 'wasm-unsafe-eval'; frame-ancestors 'none'; base-uri 'none'"}});
    server.set_pre_routing_handler(std::bind_front(&Parts::admit, parts_.get()));
    server.Post(".*", [this](const httplib::Request& request, httplib::Response& response,
                             const httplib::ContentReader& read) { parts_->serve(request, response, &read); });
}

Server::~Server() {
    if (!parts_->listener.joinable()) return;
    parts_->server.stop();
    parts_->listener.join();
}

std::optional<int> Server::bind(int port) {
    if (port == 0)
        port = parts_->server.bind_to_any_port(loopback);
    else if (!parts_->server.bind_to_port(loopback, port))
        port = -1;
    return port > 0 ? std::optional(port) : std::nullopt;
}

void Server::start() {
    parts_->listener = std::thread([this] { parts_->server.listen_after_bind(); });
    // Stopping does nothing until then.
    while (!parts_->server.is_running()) std::this_thread::yield();
}

std::chrono::steady_clock::time_point Server::last_request() const {
    return parts_->last_request;
}

std::optional<std::string> post(int port, const std::string& token, const std::string& path, std::string_view body,
                                std::chrono::seconds patience) {
    httplib::ClientImpl client(loopback, port);
    client.set_bearer_token_auth(token);
    client.set_connection_timeout(2);
    client.set_read_timeout(patience);
    client.set_tcp_nodelay(true);
    auto result = client.Post(path, body.data(), body.size(), "application/octet-stream");
    return result && result->status == 200 ? std::optional(std::move(result->body)) : std::nullopt;
}

} // namespace smelt::agent::http
