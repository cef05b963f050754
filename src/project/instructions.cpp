#include "project/instructions.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "project/keys.hpp"
#include "project/shipping.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::project {
namespace {

/// The settings in which a command expands `$` tokens of its own.
const std::vector<std::string> keys_with_tokens{"run", "inputs", "outputs", "depfile"};

/// Calls `visit` on every text in the node and below it.
template <typename Node>
void for_each_text(Node& node, const auto& visit) {
    if (node.key == "regex") return;
    if (auto* text = std::get_if<std::string>(&node.held)) visit(node, *text);
    if (auto* texts = std::get_if<std::vector<std::string>>(&node.held)) {
        for (auto& text : *texts) visit(node, text);
    }
    for (auto& child : node.children) for_each_text(child, visit);
}

bool has_captures(const TomlNode& node) {
    bool found = false;
    for_each_text(node, [&](const TomlNode&, const std::string& text) { found |= text.find('$') != text.npos; });
    return found;
}

/// Drops the keys that can't be judged until captures are known.
void drop_captures(TomlNode& table) {
    for (TomlNode& child : table.children) drop_captures(child);
    std::erase_if(table.children, has_captures);
}

void read_instructions(const Config& config, const TomlNode& table, const std::vector<std::string>& reserved,
                       const std::string& origin, Instructions& instructions) {
    instructions.place = table.place;
    if (const TomlNode* ignore = find_key(table, "ignore")) instructions.ignore = ignore->flag();
    if (const TomlNode* type = find_key(table, "type")) {
        instructions.compiler =
            at_place_of(*type, [&] { return &engine::compiler_for(config.compilers, type->text()); });
    }
    if (const TomlNode* preset = find_key(table, "preset")) {
        instructions.preset = at_place_of(*preset, [&] { return config.preset_name(preset->text()); });
        const engine::Compiler* suited = config.presets.at(instructions.preset).compiler;
        if (suited && instructions.compiler && suited != config.type_behind(instructions.compiler)) {
            throw Error(preset->place, fmt::format("preset '{}' is for type {}, not {}", instructions.preset,
                                                   suited->type, instructions.compiler->type));
        }
        if (!instructions.compiler) instructions.compiler = suited;
    }
    instructions.settings = read_settings(config, table.table(), reserved, instructions.compiler, origin);
}

Rule read_rule(const Config& config, const TomlNode& table, const std::string& origin) {
    Rule rule;
    read_instructions(config, table, names_of(rule_keys()), origin, rule);
    if (const TomlNode* continues = find_key(table, "continue")) rule.continues = continues->flag();
    if (const TomlNode* name = find_key(table, "name")) {
        rule.name = normal_path(name->text());
        if (!stays_inside(rule.name)) {
            throw Error(name->place, fmt::format("the name '{}' leads outside the rule's folder", name->text()));
        }
    }
    return rule;
}

std::string regex_for_globs(const TomlNode& match) {
    std::vector<std::string> regexes = match.texts();
    for (std::string& regex : regexes) regex = glob_to_regex(regex);
    return join(regexes, "|");
}

void refuse_missing_groups(const TomlNode& table, int groups, bool is_glob) {
    for_each_text(table, [&](const TomlNode& node, const std::string& text) {
        const auto highest = highest_capture(text);
        if (!highest || node.key == "match") return;
        if (is_glob && node.key == "run") return; // It is meant for the program, as in `sh -c 'cat "$1"'`.
        if (is_glob) throw Error(node.place, fmt::format("there is no ${}", *highest), "only a `regex` captures");
        if (*highest <= groups) return;
        throw Error(node.place, fmt::format("there is no ${}: the regex has {}", *highest, count_of(groups, "group")));
    });
}

/// Replaces captures in a text that a command will expand again, so that a file's name is never read as a token or
/// as a flag.
std::string expand_as_literals(const TomlNode& node, std::string_view text, std::span<const std::string> captures) {
    std::string expanded;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const std::string_view pair = text.substr(i, 2);
        if (highest_capture(pair)) {
            const std::string capture = expand_captures(pair, captures);
            if (node.key == "run" && expanded.empty() && capture.find_first_of("-@") == 0) expanded = "./";
            for (const char c : capture) expanded.append(c == '$' ? 2 : 1, c);
            ++i;
        } else {
            expanded += text[i];
            if (pair == "$$") expanded += text[++i];
        }
    }
    return expanded;
}

/// Its settings come from another tool's files alone.
bool is_of_dialect(const engine::Compiler& compiler) {
    return !compiler.shown_as.empty();
}

bool is_plain_setting(const Config& config, std::string_view key) {
    return std::ranges::any_of(config.compilers, [&](const engine::Compiler& compiler) {
        const Option* option = find_option(compiler.options, key);
        return option && option->keys.empty() && !is_of_dialect(compiler);
    });
}

bool is_right_but_for_quotes(const Option& option, const Value& value) {
    const auto* text = std::get_if<std::string>(&value);
    if (!text) return false;
    try {
        return !std::holds_alternative<std::string>(option.parse(*text));
    } catch (const Error&) {
        return false;
    }
}

} // namespace

Value accept_setting(const Option& option, const Setting& setting) {
    try {
        return setting.unparsed ? option.parse(std::get<std::string>(setting.value)) : option.accept(setting.value);
    } catch (const Error& error) {
        if (is_right_but_for_quotes(option, setting.value)) {
            throw Error(setting.place, fmt::format("{} can't be {}", option.name, to_string(setting.value)),
                        "write it without quotes");
        }
        throw error.at(setting.place);
    }
}

void check_setting(const Config& config, const Setting& setting, const engine::Compiler* compiler,
                   std::vector<std::string> reserved) {
    std::optional<Error> refusal;
    for (const engine::Compiler& candidate : config.compilers) {
        if (!compiler && is_of_dialect(candidate)) continue;
        if (compiler && &candidate != compiler && config.type_behind(&candidate) != compiler) continue;
        for (const Option& option : candidate.options) {
            reserved.push_back(option.name);
            if (option.name != setting.key) continue;
            try {
                accept_setting(option, setting);
                return;
            } catch (const Error& error) {
                refusal = error;
            }
        }
    }
    if (find_option(shipping_options(), setting.key)) return check_shipping_setting(setting);
    if (refusal) throw Error(*refusal);
    for (const Option& option : shipping_options()) reserved.push_back(option.name);
    const std::string guess = did_you_mean(setting.key, reserved);
    throw Error(setting.place,
                fmt::format("unknown key '{}'{}", setting.key, compiler ? " for type " + compiler->type : ""),
                guess.empty() ? "`smelt options` lists the settings" : guess);
}

Layer read_settings(const Config& config, std::span<const TomlNode> table, std::vector<std::string> reserved,
                    const engine::Compiler* compiler, const std::string& origin) {
    Layer layer;
    reserved.emplace_back("platform");
    const auto add = [&](const TomlNode& node, const std::string& platform) {
        const bool is_table = node.kind != TomlNode::Kind::Single;
        if (is_table && is_plain_setting(config, node.key))
            throw Error(node.place, "'" + node.key + "' can't be a table");
        layer.push_back({platform, node.key, node.value(), node.place, origin, node.captured});
        check_setting(config, layer.back(), compiler, platform.empty() ? reserved : std::vector<std::string>());
    };
    for (const TomlNode& node : table) {
        if (std::ranges::count(reserved, node.key) == 0) add(node, "");
        if (node.key != "platform") continue;
        for (const TomlNode& platform : node.table()) {
            const std::string name = at_place_of(platform, [&] { return config.platform_name(platform.key); });
            for (const TomlNode& setting : platform.table()) add(setting, name);
        }
    }
    return layer;
}

void read_rules(const Config& config, const TomlNode& tables, const std::string& origin, RuleFile& file) {
    for (const TomlNode& table : tables.tables()) {
        const TomlNode* match = find_key(table, "match");
        const TomlNode* regex = find_key(table, "regex");
        TomlNode fixed_part = table;
        if (regex) drop_captures(fixed_part);
        Rule& rule = file.rules.emplace_back(read_rule(config, fixed_part, origin));

        if (!match == !regex) throw Error(table.place, "a rule needs either `match` or `regex`");
        const int groups = at_place_of(match ? *match : *regex, [&] {
            return file.patterns.add(match ? regex_for_globs(*match) : regex->text());
        });
        refuse_missing_groups(table, groups, match != nullptr);
        if (regex && has_captures(table)) rule.with_captures = std::make_shared<TomlNode>(table);
    }
    at_place_of(tables, [&] { file.patterns.seal(); });
}

Rule expand_rule(const Config& config, const Rule& rule, std::span<const std::string> captures) {
    TomlNode table = *rule.with_captures;
    const bool is_command = !rule.compiler || rule.compiler->type == "command";
    for_each_text(table, [&](TomlNode& node, std::string& text) {
        if (is_command && std::ranges::count(keys_with_tokens, node.key) > 0) {
            text = expand_as_literals(node, text, captures);
            return;
        }
        node.captured = highest_capture(text) && std::holds_alternative<std::string>(node.held);
        text = expand_captures(text, captures);
    });
    try {
        return read_rule(config, table, "rule");
    } catch (const Error& error) {
        throw Error(error.diagnostic().place, fmt::format("for '{}', {}", captures.front(), error.what()));
    }
}

RuleFile read_folder_rules(const Config& config, const TomlNode& document, std::string folder) {
    RuleFile file{std::move(folder)};
    for (const TomlNode& node : document.table()) {
        if (node.key == "inherit") {
            file.inherit = node.flag();
        } else if (node.key == "rule") {
            read_rules(config, node, "rule", file);
        } else if (find_option(shipping_options(), node.key)) {
            check_shipping_setting(file.shipping.emplace_back("", node.key, node.value(), node.place, "folder"));
        } else {
            std::vector<std::string> known = names_of(folder_keys());
            std::ranges::move(names_of(shipping_options()), std::back_inserter(known));
            refuse_key(node, known);
        }
    }
    return file;
}

AssetFile read_asset_file(const Config& config, const TomlNode& document) {
    AssetFile file;
    read_instructions(config, document, names_of(asset_file_keys()), "asset file", file);
    if (const TomlNode* source = find_key(document, "source")) file.source = source->text();
    if (const TomlNode* whole = find_key(document, "part_of")) file.part_of = whole->text();
    if (const TomlNode* id = find_key(document, "id")) file.id = id->text();
    return file;
}

Instructions read_stage(const Config& config, const TomlNode& table) {
    Instructions stage;
    read_instructions(config, table, {"type", "preset"}, "script", stage);
    return stage;
}

bool is_reserved_key(const std::string& key) {
    return find_option(rule_keys(), key) || find_option(asset_file_keys(), key) || key == "platform" || key == "like";
}

Layer read_overrides(const Config& config, std::span<const std::string> assignments) {
    Layer layer;
    for (const std::string_view assignment : assignments) {
        const auto equals = assignment.find('=');
        if (equals == assignment.npos) throw Error(fmt::format("--set takes KEY=VALUE, not '{}'", assignment));
        const auto key = trim(assignment.substr(0, equals));
        Setting setting{.key = std::string(key),
                        .value = std::string(trim(assignment.substr(equals + 1))),
                        .origin = "--set",
                        .unparsed = true};
        if (const auto parts = split(key, '.'); parts.size() == 3 && parts[0] == "platform") {
            setting.platform = config.platform_name(parts[1]);
            setting.key = parts[2];
        }
        check_setting(config, setting, nullptr);
        layer.push_back(std::move(setting));
    }
    return layer;
}

} // namespace smelt::project
