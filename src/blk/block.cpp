#include "blk/block.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace smelt::blk {
namespace {

template <typename T>
const T& value_of(const Parameter& parameter, Type wanted) {
    if (const T* value = std::get_if<T>(&parameter.value)) return *value;
    throw Error(parameter.place, fmt::format("'{}' must have the type {}, not {}", parameter.name, to_string(wanted),
                                             to_string(parameter.type)));
}

} // namespace

std::string_view to_string(Type type) {
    constexpr std::array names{"t", "i", "i64", "r", "b", "c", "p2", "p3", "p4", "ip2", "ip3", "ip4", "m"};
    return names.at(static_cast<std::size_t>(type));
}

const std::string& Parameter::text() const {
    return value_of<std::string>(*this, Type::Text);
}

bool Parameter::flag() const {
    return value_of<bool>(*this, Type::Bool);
}

std::int64_t Parameter::integer() const {
    return value_of<std::int64_t>(*this, Type::Int);
}

const Parameter* Block::find(std::string_view key) const {
    const auto found = std::ranges::find(parameters, key, &Parameter::name);
    return found == parameters.end() ? nullptr : &*found;
}

const Block* Block::find_block(std::string_view key) const {
    const auto found = std::ranges::find(blocks, key, &Block::name);
    return found == blocks.end() ? nullptr : &*found;
}

const Block& Block::block(std::string_view key) const {
    static const Block empty;
    const Block* found = find_block(key);
    return found ? *found : empty;
}

std::string Block::text(std::string_view key, std::string_view fallback) const {
    const Parameter* found = find(key);
    return found ? found->text() : std::string(fallback);
}

bool Block::flag(std::string_view key, bool fallback) const {
    const Parameter* found = find(key);
    return found ? found->flag() : fallback;
}

std::vector<std::string> Block::texts(std::string_view key) const {
    std::vector<std::string> all;
    for (const Parameter& parameter : parameters) {
        if (parameter.name == key) all.push_back(parameter.text());
    }
    return all;
}

} // namespace smelt::blk
