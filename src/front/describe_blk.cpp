#include "front/describe_blk.hpp"

#include "blk/write.hpp"
#include "dialects/dagor/project/blk_files.hpp"
#include "dialects/dagor/project/settings.hpp"

namespace smelt::front {
namespace {

Json describe(const blk::Block& block) {
    Json json{{"name", block.name}, {"parameters", Json::array()}, {"blocks", Json::array()}};
    for (const blk::Parameter& parameter : block.parameters) {
        const auto* integers = std::get_if<std::vector<std::int64_t>>(&parameter.value);
        json["parameters"].push_back({{"name", parameter.name},
                                      {"type", to_string(parameter.type)},
                                      {"value", integers ? Json(*integers) : to_json(dagor::to_value(parameter))}});
    }
    for (const blk::Block& inner : block.blocks) json["blocks"].push_back(describe(inner));
    return json;
}

} // namespace

Json describe_blk(const std::string& path) {
    auto files = dagor::BlkFiles::around(path);
    const blk::Block block = files.read(path);
    Json json{{"kind", "blk"}};
    json.update(describe(block));
    json.erase("name");
    json.update({{"resolved", blk::write_contents(block)}, {"diagnostics", to_json(files.warnings)}});
    return json;
}

} // namespace smelt::front
