#include "remote/server.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "base/toml.hpp"
#include "base/utf16.hpp"
#include "os/absolute.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"
#include "os/process.hpp"
#include "os/socket.hpp"
#include "remote/storage/http_text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::remote {
namespace {

struct Scheme {
    std::string_view name;
    Server::Protocol protocol;
    bool is_secure;
    const char* usual_port;
};

constexpr Scheme schemes[] = {{"file", Server::Protocol::Folder, false, ""},
                              {"http", Server::Protocol::Http, false, ":80"},
                              {"https", Server::Protocol::Http, true, ":443"},
                              {"grpc", Server::Protocol::Grpc, false, ":80"},
                              {"grpcs", Server::Protocol::Grpc, true, ":443"}};

/// The first to name a header has it.
void add_header(Credentials& credentials, std::string_view name, std::string_view value) {
    const auto is_plain = [](unsigned char c) { return std::isalnum(c) || c == '-' || c == '_' || c == '.'; };
    const auto is_printable = [](char c) { return c >= ' ' && c <= '~'; };
    name = trim(name);
    value = trim(value, " \t\r\n");
    if (name.empty() || value.empty() || !std::ranges::all_of(name, is_plain) ||
        !std::ranges::all_of(value, is_printable))
        throw Error("a credential is malformed", "a header is 'name: value', in printable ASCII");
    credentials.headers.emplace(fold_case(name), value);
}

void add_from_environment(Credentials& credentials) {
    if (const auto token = os::environment_variable("SMELT_REMOTE_TOKEN"))
        add_header(credentials, "authorization", "Bearer " + *token);
    if (const auto header = os::environment_variable("SMELT_REMOTE_HEADER")) {
        const auto colon = std::min(header->find(':'), header->size());
        add_header(credentials, header->substr(0, colon), header->substr(std::min(colon + 1, header->size())));
    }
    credentials.authority = os::environment_variable("SSL_CERT_FILE").value_or("");
}

void add_from_table(Credentials& credentials, const TomlNode& table, std::string_view folder) {
    const TomlNode* password = find_key(table, "password");
    for (const TomlNode& node : table.table()) {
        // TOML's own errors would show the value.
        if (node.key != "headers" && !std::holds_alternative<std::string>(node.held))
            throw Error(node.place, fmt::format("{} must be a text", node.key));
        at_place_of(node, [&] {
            if (node.key == "token") {
                add_header(credentials, "authorization", "Bearer " + node.text());
            } else if (node.key == "user") {
                add_header(credentials, "authorization",
                           basic_authorization(node.text(), password ? password->text() : ""));
            } else if (node.key == "headers") {
                for (const TomlNode& header : node.table()) add_header(credentials, header.key, header.text());
            } else if (node.key == "ca" || node.key == "certificate" || node.key == "key") {
                (node.key == "ca"    ? credentials.authority
                 : node.key == "key" ? credentials.key
                                     : credentials.certificate) = join_path(folder, node.text());
            } else if (node.key != "password") {
                refuse_key(node, {"token", "user", "password", "headers", "ca", "certificate", "key"});
            }
        });
    }
}

void add_from_users_file(Credentials& credentials, const std::string& address) {
    const auto home = os::environment_variable("HOME"), settings = os::environment_variable("XDG_CONFIG_HOME");
    if (!home && !settings) return;
    const std::string path = join_path(settings ? *settings : join_path(*home, ".config"), "smelt/credentials.toml");
    const auto file = os::InputFile::if_present(path);
    if (!file) return;
    const Bytes bytes = file->read_all();
    refuse_utf16(as_text(bytes), {path, 1});
    TomlNode document;
    try {
        document = parse_toml(as_text(bytes), path);
    } catch (const Error& error) {
        throw Error(error.diagnostic().place, "this isn't TOML");
    }
    for (const std::string& wanted : {address, address.substr(0, address.rfind(':'))}) {
        for (const TomlNode& table : document.table()) {
            if (fold_case(table.key) == fold_case(wanted)) return add_from_table(credentials, table, folder_of(path));
        }
    }
}

} // namespace

std::string Server::discreet(std::string text) const {
    constexpr std::size_t longest = 200;
    for (const auto& header : credentials.headers) {
        // Without "Bearer ", which a server may leave off.
        const std::string_view secret = std::string_view(header.second).substr(header.second.rfind(' ') + 1);
        for (std::size_t at = 0; (at = text.find(secret, at)) != text.npos; at += 3)
            text.replace(at, secret.size(), "***");
    }
    return std::string(trim(text.substr(0, std::min(text.find_first_of("\r\n"), longest))));
}

Server find_server(std::string_view url, bool is_in_project) {
    url = trim(url, " \t\r\n");
    const auto mark = url.find("://");
    const auto* scheme = std::ranges::find(schemes, fold_case(url.substr(0, mark)), &Scheme::name);
    if (mark == url.npos || scheme == std::end(schemes))
        throw Error("this is no server's URL", "start it with file://, http://, https://, grpc:// or grpcs://");
    std::string_view rest = url.substr(mark + 3);
    Server server{scheme->protocol, scheme->is_secure};
    if (server.protocol == Server::Protocol::Folder) {
        if (rest.empty()) throw Error("this URL names no folder");
        server.path = os::absolute_path(unescape_url(rest));
        server.shown = "file://" + server.path;
        return server;
    }

    if (const auto at = rest.rfind('@'); at != rest.npos) {
        if (is_in_project)
            throw Error("credentials don't belong in a project",
                        "set SMELT_REMOTE_TOKEN, or put them in ~/.config/smelt/credentials.toml");
        const auto colon = std::min(rest.find(':'), at);
        add_header(server.credentials, "authorization",
                   basic_authorization(unescape_url(rest.substr(0, colon)),
                                       unescape_url(rest.substr(0, at).substr(std::min(colon + 1, at)))));
        rest.remove_prefix(at + 1);
    }
    if (rest.find_first_of("?#") != rest.npos) throw Error("a server's URL can't have a query");
    const std::string host(rest.substr(0, rest.find('/')));
    const bool has_port = host.find(':') != host.npos && !host.ends_with(']');
    server.address = to_string(os::parse_address(has_port ? host : host + scheme->usual_port));
    server.path = trim(rest.substr(host.size()), "/");
    server.shown = fmt::format("{}://{}", scheme->name, trim(rest, "/"));
    if (server.protocol == Server::Protocol::Grpc) server.instance = server.path;
    add_from_environment(server.credentials);
    add_from_users_file(server.credentials, server.address);
    return server;
}

} // namespace smelt::remote
