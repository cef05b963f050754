#include "remote/settings.hpp"

#include "base/text.hpp"
#include "os/process.hpp"
#include "remote/options.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::remote {
namespace {

Settings read_keys(const TomlNode& table) {
    const std::vector<Option> known = options();
    Settings settings = complete_settings(known);
    for (const TomlNode& node : table.table()) {
        if (node.key == "properties") continue;
        const Option* option = find_option(known, node.key);
        if (node.key == "token" || node.key == "password" || node.key == "headers")
            throw Error(node.place, "credentials don't belong in a project",
                        "put them in ~/.config/smelt/credentials.toml");
        if (!option) {
            std::vector<std::string> names{"properties"};
            std::ranges::transform(known, std::back_inserter(names), &Option::name);
            refuse_key(node, names);
        }
        settings.values[node.key] = at_place_of(node, [&] { return option->accept(node.value()); });
    }
    return settings;
}

bool flag_under(const char* variable, bool in_project) {
    const auto given = os::environment_variable(variable);
    if (!given) return in_project;
    const std::string word = fold_case(*given);
    if (word == "1" || word == "true" || word == "yes") return true;
    if (word == "0" || word == "false" || word == "no") return false;
    throw Error(fmt::format("{} must be 1 or 0", variable));
}

std::optional<Server> server_for(const TomlNode& table, const Settings& settings, const char* key,
                                 const char* variable) {
    const auto given = os::environment_variable(variable);
    const std::string& url = given ? *given : settings.text(key);
    if (url.empty() || fold_case(url) == "off") return std::nullopt;
    try {
        Server server = find_server(url, !given);
        if (key == std::string_view("execute") && server.protocol != Server::Protocol::Grpc)
            throw Error("a farm's URL starts with grpc:// or grpcs://");
        if (server.instance.empty()) server.instance = settings.text("instance");
        server.timeout = Seconds(settings.number("timeout"));
        server.retries = static_cast<int>(settings.integer("retries"));
        return server;
    } catch (const Error& error) {
        throw error.at(given ? Place{variable} : find_key(table, key)->place);
    }
}

} // namespace

RemoteSettings read_settings(const TomlNode& table, Seconds action_timeout) {
    const Settings keys = read_keys(table);
    RemoteSettings settings{.cache = server_for(table, keys, "cache", "SMELT_REMOTE_CACHE"),
                            .read_only = flag_under("SMELT_REMOTE_READ_ONLY", keys.flag("read_only")),
                            .connections = static_cast<int>(keys.integer("connections")),
                            .upload_timeout = Seconds(keys.number("upload_timeout"))};
    std::map<std::string, std::string> properties;
    if (const TomlNode* given = find_key(table, "properties")) {
        for (const TomlNode& property : given->table()) properties[property.key] = property.text();
    }
    if (auto server = server_for(table, keys, "execute", "SMELT_REMOTE_EXECUTE")) {
        settings.farm = {std::move(*server),
                         std::move(properties),
                         keys.text("worker"),
                         static_cast<int>(keys.integer("jobs")),
                         flag_under("SMELT_REMOTE_LOCAL", keys.flag("local")),
                         Seconds(keys.number("queue_timeout")),
                         action_timeout};
    }
    return settings;
}

} // namespace smelt::remote
