#include "cli/generate/schemas.hpp"

#include "cli/generate/option_schema.hpp"
#include "dialects/source/project/mca.hpp"
#include "project/keys.hpp"
#include "project/shipping.hpp"
#include "remote/options.hpp"

#include <fmt/core.h>

namespace smelt::cli {
namespace {

using front::Json;

Json having(const char* key, Json value = true) {
    return {{"properties", {{key, std::move(value)}}}, {"required", Json::array({key})}};
}

Json either(Json first, Json second) {
    return {{"anyOf", Json::array({std::move(first), std::move(second)})}};
}

Json table_of(Json value) {
    return {{"type", "object"}, {"additionalProperties", std::move(value)}};
}

/// For a key whose value no Option can describe. It keeps its help.
void reshape(Json& property, Json shape) {
    shape["description"] = property["description"];
    property = std::move(shape);
}

/// One schema, whose tables refer to the settings among its definitions.
class Schema {
public:
    explicit Schema(const project::Config& config) : config_(config) {}

    /// A table with keys of its own and any type's settings, or only one type's if it or its preset names that.
    Json instructions(std::span<const Option> own, bool captures = false) {
        Json keys = Json::object();
        Json known = Json::object();
        for (const Option& key : own) {
            keys[key.name] = option_schema(with_types(key), "", captures && key.type_name() == "flag");
            known[key.name] = true;
        }
        if (keys.contains("type") && captures) keys["type"]["anyOf"].push_back(capture_schema());
        for (const auto& preset : config_.presets) {
            if (keys.contains("preset")) keys["preset"]["examples"].push_back(preset.first);
        }
        Json table = with_settings(std::move(keys), nullptr, captures);
        for (const engine::Compiler& compiler : config_.compilers) {
            if (compiler.internal || !known.contains("type")) continue;
            table["allOf"].push_back({{"if", naming(compiler)}, {"then", with_settings(known, &compiler, captures)}});
        }
        return table;
    }

    Json rules() {
        Json by_glob = instructions(project::rule_keys());
        Json by_regex = instructions(project::rule_keys(), true);
        by_glob["required"] = Json::array({"match"});
        by_regex["properties"].erase("match");
        Json rule{{"if", having("regex")}, {"then", std::move(by_regex)}, {"else", std::move(by_glob)}};
        return {{"type", "array"}, {"items", std::move(rule)}};
    }

    Json finish(const char* title, const Json& table) {
        Json schema{{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", title}};
        schema.update(table);
        schema["definitions"] = std::move(definitions_);
        return schema;
    }

private:
    Option with_types(Option key) const {
        for (const engine::Compiler& compiler : config_.compilers) {
            if (key.name == "type" && !compiler.internal) key.choices.push_back(compiler.type);
        }
        return key;
    }

    Json naming(const engine::Compiler& compiler) const {
        Json by_type = having("type", {{"const", compiler.type}});
        Json presets = Json::array();
        for (const auto& [name, preset] : config_.presets) {
            if (preset.compiler == &compiler) presets.push_back(name);
        }
        return presets.empty() ? by_type : either(std::move(by_type), having("preset", {{"enum", presets}}));
    }

    Json define(const std::string& name, const auto& make) {
        const std::string address = "#/definitions/" + name;
        if (!definitions_.contains(name)) {
            Json made = make(address);
            definitions_[name] = std::move(made);
        }
        return {{"$ref", address}};
    }

    /// Of one type, with the importers that feed it, or else of all.
    Json settings(const engine::Compiler* only, bool captures) {
        Json properties = Json::object();
        const auto add = [&](std::string_view type, std::span<const Option> options) {
            for (const Option& option : options) {
                Json setting = define(fmt::format("{}.{}{}", type, option.name, captures ? ".regex" : ""),
                                      [&](const std::string& at) { return option_schema(option, at, captures); });
                Json& property = properties[option.name];
                property = property.is_null() ? std::move(setting) : either(property, std::move(setting));
            }
        };
        for (const engine::Compiler& compiler : config_.compilers) {
            const bool is_meant = !only || &compiler == only || config_.type_behind(&compiler) == only;
            if (is_meant && !compiler.internal) add(compiler.type, compiler.options);
        }
        add("shipping", project::shipping_options());
        return properties;
    }

    Json with_settings(Json keys, const engine::Compiler* only, bool captures) {
        const Json all = settings(only, captures);
        keys.update(all);
        keys["platform"] =
            table_of(define(fmt::format("settings.{}{}", only ? only->type : "all", captures ? ".regex" : ""),
                            [&](const std::string&) { return table_schema(all); }));
        keys["platform"]["description"] = "Settings for one platform alone, as platform.NAME.key";
        return table_schema(std::move(keys));
    }

    const project::Config& config_;
    Json definitions_ = Json::object();
};

Json limits() {
    Json keys = properties_for(project::limit_keys());
    for (Json& key : keys) {
        key["exclusiveMinimum"] = 0;
        if (key["default"] == 0) key.erase("default");
    }
    return table_schema(std::move(keys));
}

Json remote_table() {
    Json keys = properties_for(remote::options());
    keys["properties"] = table_of({{"type", "string"}});
    keys["properties"]["description"] = "What a worker must have, in the farm's own words";
    return table_schema(std::move(keys));
}

Json source_keys() {
    const Json command{{"type", Json::array({"string", "array"})}, {"items", {{"type", "string"}}}};
    Json keys = properties_for(project::source_project_keys());
    reshape(keys["maretf"], either({{"type", "boolean"}}, command));
    reshape(keys["after_convert"],
            either(command, table_schema({{"texture", command}, {"model", command}, {"material", command}})));
    reshape(keys["vtfOptions"], table_schema(properties_for(source::mca_options())));
    return keys;
}

} // namespace

Json project_schema(const project::Config& config) {
    Schema schema(config);
    Json keys = properties_for(project::project_keys());
    reshape(keys["limits"], limits());
    reshape(keys["import"], table_schema(properties_for(project::import_keys())));
    reshape(keys["remote"], remote_table());
    reshape(keys["platform"], table_of(schema.instructions(project::platform_keys())));
    reshape(keys["preset"], table_of(schema.instructions(project::preset_keys())));
    reshape(keys["rule"], schema.rules());
    keys.update(source_keys());

    Json table = table_schema(std::move(keys));
    Json& dependencies = table["dependencies"];
    // A dialect's own files say what to make.
    dependencies["dialect"] = {{"not", either(having("rule"), having("preset"))}};
    for (const Option& key : project::source_project_keys())
        dependencies[key.name] =
            having("dialect", option_schema({"dialect", "", "Only Source has this key", {"source"}}));
    return schema.finish("smelt.toml", table);
}

Json folder_schema(const project::Config& config) {
    Schema schema(config);
    Json keys = properties_for(project::folder_keys());
    reshape(keys["rule"], schema.rules());
    keys.update(properties_for(project::shipping_options()));
    return schema.finish(".smelt.toml", table_schema(std::move(keys)));
}

Json asset_schema(const project::Config& config) {
    Schema schema(config);
    return schema.finish("An asset file of Smelt's", schema.instructions(project::asset_file_keys()));
}

} // namespace smelt::cli
