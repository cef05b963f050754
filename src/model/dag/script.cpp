#include "blk/read.hpp"
#include "model/dag/parts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace smelt::model::dag {
namespace {

struct ToProperty {
    material::Parameter operator()(const std::string& text) const { return {.text = text}; }
    material::Parameter operator()(auto number) const { return (*this)(std::vector{static_cast<float>(number)}); }

    template <typename T>
    material::Parameter operator()(const std::vector<T>& list) const {
        std::vector<float> numbers(list.begin(), list.end());
        std::ranges::replace_if(numbers, [](float number) { return !std::isfinite(number); }, 0.0F);
        return {std::move(numbers)};
    }
};

void add_block(Properties& properties, const blk::Block& block, const std::string& path) {
    for (const blk::Parameter& parameter : block.parameters)
        properties.try_emplace(path + parameter.name, std::visit(ToProperty(), parameter.value));
    for (const blk::Block& inner : block.blocks) add_block(properties, inner, path + inner.name + '/');
}

/// What the engine has parsed by the time that it stops.
blk::Block read_lines_before(std::string_view script, int line) {
    std::size_t length = 0;
    for (int i = 1; i < line; ++i) length = script.find('\n', length) + 1;
    try {
        return blk::read(script.substr(0, length), "");
    } catch (const Error&) {
        return {};
    }
}

} // namespace

Properties read_script(const FileNode& node, const ImportHost& host) {
    const auto warn = [&](const Place& place, const std::string& message) {
        host.warn(fmt::format("line {} of the script of node '{}': {}", place.line, node.name, message));
    };
    Properties properties;
    try {
        add_block(properties, blk::read(node.script, "", {.warn = warn}), "");
    } catch (const Error& error) {
        const Place& place = error.diagnostic().place;
        warn(place, fmt::format("{}; the rest is ignored", error.what()));
        add_block(properties, read_lines_before(node.script, place.line), "");
    }
    return properties;
}

} // namespace smelt::model::dag
