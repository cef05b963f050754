#include "dialects/source/project/options.hpp"

#include "base/text.hpp"
#include "dialects/source/project/after_convert.hpp"
#include "dialects/source/project/mca.hpp"
#include "os/stamp.hpp"

#include <algorithm>

namespace smelt::source {
namespace {

/// A list of words, or one text whose words are apart by spaces outside of quotes.
Command read_command(const TomlNode& node) {
    if (!std::holds_alternative<std::string>(node.held) || os::stamp_of(node.text())) return node.texts();
    Command words(1);
    char quote = 0;
    for (const char c : node.text()) {
        if (quote ? c == quote : c == '"' || c == '\'') {
            quote = quote ? '\0' : c;
        } else if (c == ' ' && !quote) {
            words.emplace_back();
        } else {
            words.back() += c;
        }
    }
    std::erase(words, "");
    if (quote || words.empty()) throw Error(node.place, quote ? "a quote is never closed" : "the command is empty");
    return words;
}

std::map<std::string, Command> read_after_convert(const TomlNode& node) {
    const auto checked = [](const TomlNode& one) {
        Command command = read_command(one);
        at_place_of(one, [&] { return fill_in(command, {}); });
        return command;
    };
    if (node.kind != TomlNode::Kind::Table) return {{"texture", checked(node)}, {"model", checked(node)}};
    const std::vector<std::string> types{"texture", "model", "material"};
    std::map<std::string, Command> commands;
    for (const TomlNode& one : node.table()) {
        if (std::ranges::count(types, one.key) == 0) refuse_key(one, types);
        commands[one.key] = checked(one);
    }
    return commands;
}

project::Layer read_vtf_options(const TomlNode& table) {
    project::Layer layer;
    for (const TomlNode& node : table.table()) {
        const auto read = [&] {
            const bool is_bare_version = node.key == "version" && std::holds_alternative<double>(node.held);
            return mca_option(node.key).accept(is_bare_version ? to_string(node.held) : node.value());
        };
        layer.push_back({.key = node.key, .value = at_place_of(node, read), .place = node.place, .origin = "project"});
    }
    return layer;
}

std::string as_parameter(const std::string& key) {
    return (key.starts_with('$') || key.starts_with('%') ? "" : "$") + fold_case(key);
}

} // namespace

ProjectOptions::ProjectOptions(const TomlNode& keys) {
    for (const TomlNode& node : keys.children) {
        if (node.key == "studiomdl") studiomdl = read_command(node);
        if (node.key == "after_convert") after_convert = read_after_convert(node);
        if (node.key == "vtfOptions") vtf_options = read_vtf_options(node);
        if (node.key == "sync_times") sync_times = node.flag();
        if (node.key == "adopt_existing") adopt_existing = node.flag();
        if (node.key == "texture_keys") {
            std::ranges::transform(node.texts(), std::back_inserter(texture_keys), as_parameter);
        }
        if (node.key == "maretf") {
            const bool is_switch = node.kind == TomlNode::Kind::Single && std::holds_alternative<bool>(node.held);
            maretf = !is_switch ? read_command(node) : node.flag() ? Command{"maretf"} : Command();
        }
    }
}

} // namespace smelt::source
