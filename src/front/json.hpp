#pragma once

#include "base/settings.hpp"
#include "engine/report.hpp"

#include <nlohmann/json.hpp>

namespace smelt::edit {
struct ImportPlan;
}

namespace smelt::front {

using Json = nlohmann::ordered_json;

Json to_json(const Value& value);
Json to_json(const Diagnostic& diagnostic);
Json to_json(const std::vector<Diagnostic>& diagnostics);
Json to_json(const engine::Report& report);
Json to_json(const edit::ImportPlan& plan);

/// Valid UTF-8, whatever the texts hold.
std::string to_text(const Json& json);

} // namespace smelt::front
