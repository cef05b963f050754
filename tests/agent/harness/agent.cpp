#include "agent/harness/agent.hpp"

#include <httplib.h>
#include <nlohmann/json.hpp>

#include <csignal>

namespace smelt::test {
namespace {

/// Quiet, since nobody reads its pipe. What a killed one has left behind mustn't pass for this one's address.
Words command_line(const Project& project, Words words) {
    if (project.has(".smelt/agent.json")) project.remove(".smelt/agent.json");
    words.insert(words.begin(), {"watch", "--quiet"});
    return words;
}

} // namespace

bool eventually(const std::function<bool()>& condition) {
    using namespace std::chrono_literals;
    for (const auto end = std::chrono::steady_clock::now() + 60s; std::chrono::steady_clock::now() < end;
         std::this_thread::sleep_for(10ms)) {
        try {
            if (condition()) return true;
        } catch (const std::exception&) {
            continue;
        }
    }
    return false;
}

Agent::Agent(const Project& project, Words words, Launch launch)
    : process(project.path(), command_line(project, std::move(words)), std::move(launch)) {
    std::signal(SIGPIPE, SIG_IGN);
    if (!eventually([&] { return project.has(".smelt/agent.json"); }))
        throw std::runtime_error("no agent: " + stop().err);
    const auto contact = nlohmann::json::parse(project.read(".smelt/agent.json"));
    port = contact.at("port");
    token = contact.at("token");
}

Result Client::call(const std::string& method, const std::string& path, std::string_view body, Headers headers) const {
    headers.emplace("Authorization", "Bearer " + token);
    std::erase_if(headers, [](const auto& header) { return header.second.empty(); });
    httplib::Request request;
    request.method = method;
    request.path = path;
    request.headers = {headers.begin(), headers.end()};
    request.body = body;
    httplib::ClientImpl client("127.0.0.1", port);
    client.set_read_timeout(120);
    const auto answer = client.send(request);
    return answer ? Result{answer->status, answer->body} : Result{-1};
}

std::string Agent::state(const std::string& name) const {
    const auto list = nlohmann::json::parse(get("/api/assets").out);
    for (const auto& asset : list.at("assets")) {
        if (asset.at("name") == name) return asset.at("state");
    }
    return "";
}

bool Agent::reaches(const std::string& name, const std::string& wanted) const {
    return eventually([&] { return state(name) == wanted; });
}

bool Agent::comes_to_rest() const {
    const auto is_open = [](const std::string& one) {
        return one == "unknown" || one == "in_progress" || one.starts_with("pending");
    };
    return eventually([&] { return std::ranges::none_of(get("/api/assets").each("state"), is_open); });
}

Result Agent::stop() {
    process.send(SIGTERM);
    return process.finish();
}

Watched::Watched()
    : rules(R"toml(
[[rule]]
match = "**/*.txt"
type = "copy"
[[rule]]
match = "**/*.slow"
type = "command"
run = ["sh", "-c", 'cat "$0" >>starts; cat "$0" >"$1"; until [ -e gate ]; do sleep 0.02; done', "$(Input)", "$(Output)"]
outputs = ["$(Stem).out"]
)toml") {
    configure(rules);
    write("content/a.txt", "one");
}

// Twice: the first may be built by a build that began before the call.
void Watched::catch_up() {
    for (int i = 0; i < 2; ++i) {
        const std::string name = "sentinel" + std::to_string(++catch_ups) + ".txt";
        write("content/" + name, name);
        ASSERT_TRUE(becomes(name, name));
    }
}

} // namespace smelt::test
