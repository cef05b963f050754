#include "cli/harness/result.hpp"

#include "base/text.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace smelt::test {
namespace {

using Json = nlohmann::json;

std::string spell(const Json& value) {
    return value.is_string() ? value.get<std::string>() : value.dump();
}

} // namespace

std::string Result::at(const std::string& pointer) const {
    return spell(Json::parse(out).at(Json::json_pointer(pointer)));
}

Words Result::each(const std::string& key) const {
    const Json json = Json::parse(out);
    Words values;
    for (const Json& asset : json.at("assets")) values.push_back(spell(asset.at(key)));
    std::ranges::sort(values);
    return values;
}

std::string Result::counts() const {
    const Json json = Json::parse(out);
    if (json.contains("error")) return err;
    Words parts;
    for (const char* key : {"built", "cached", "fresh", "failed", "removed"}) {
        if (json.at(key) != 0) parts.push_back(json.at(key).dump() + ' ' + key);
    }
    return join(parts, ", ");
}

std::string compact(const std::string& json) {
    return Json::parse(json).dump();
}

} // namespace smelt::test
