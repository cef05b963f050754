#pragma once

#include "base/settings.hpp"
#include "engine/report.hpp"

#include <nlohmann/json.hpp>

namespace smelt::cli {

using Json = nlohmann::ordered_json;

Json to_json(const Value& value);
Json to_json(const Diagnostic& diagnostic);
Json to_json(const std::vector<Diagnostic>& diagnostics);
Json to_json(const engine::Report& report);

/// On standard output, as valid UTF-8 whatever the texts hold.
void print_json(const Json& json);

/// On standard output, as indented lines for people.
void print_outline(const Json& object, const std::string& indent = "");

} // namespace smelt::cli
