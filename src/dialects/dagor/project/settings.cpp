#include "dialects/dagor/project/settings.hpp"

#include "base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace smelt::dagor {
namespace {

using Tables = std::vector<Settings>;

struct ToValue {
    Value operator()(const auto& single) const { return single; }

    /// 2.2 rather than the 2.200000047 that its bits are.
    Value operator()(float number) const { return widen(number); }

    template <typename T>
    Value operator()(const std::vector<T>& numbers) const {
        std::vector<double> list(numbers.size());
        std::ranges::transform(numbers, list.begin(), widen<T>);
        return list;
    }

    template <typename T>
    static double widen(T number) {
        const std::string text = fmt::to_string(number);
        double wide = 0;
        std::from_chars(text.data(), text.data() + text.size(), wide);
        return wide;
    }
};

/// A key with its option's own name stands for that option again.
std::vector<Option> keys_of(const Option& option) {
    std::vector<Option> keys = option.keys;
    std::ranges::replace(keys, option.name, option, &Option::name);
    return keys;
}

} // namespace

Value to_value(const blk::Parameter& parameter) {
    return std::visit(ToValue(), parameter.value);
}

Settings settings_in(const blk::Block& block, std::span<const Option> options) {
    Settings settings;
    for (const Option& option : options) {
        if (std::holds_alternative<Tables>(option.fallback)) {
            const std::vector<Option> keys = keys_of(option);
            Tables tables;
            for (const blk::Block& inner : block.blocks) {
                if (inner.name == option.name) tables.push_back(complete_settings(keys, settings_in(inner, keys)));
            }
            if (!tables.empty()) settings.values[option.name] = std::move(tables);
        } else if (const blk::Parameter* parameter = block.find(option.name)) {
            const bool is_list = std::holds_alternative<std::vector<std::string>>(option.fallback);
            try {
                settings.values[option.name] = option.accept(is_list ? block.texts(option.name) : to_value(*parameter));
            } catch (const Error& error) {
                throw error.at(parameter->place);
            }
        }
    }
    return settings;
}

void warn_of_miscased(const blk::Block& block, std::span<const Option> options, BlkFiles& files) {
    const auto check = [&](const auto& item) {
        if (find_option(options, item.name)) return;
        const auto meant =
            std::ranges::find(options, fold_case(item.name), [](const Option& one) { return fold_case(one.name); });
        if (meant != options.end())
            files.warn(item.place, fmt::format("'{}' does nothing, as names are case-sensitive; did you mean '{}'?",
                                               item.name, meant->name));
    };
    std::ranges::for_each(block.parameters, check);
    std::ranges::for_each(block.blocks, check);
}

const blk::Block* platform_block(const blk::Block& parameters, const Platform& platform) {
    for (const std::string& name : platform.names()) {
        if (const blk::Block* block = parameters.find_block(name)) return block;
        // People put "PC~low" in quotes, where '~' is the escape character.
        if (name.find('~') == name.npos) continue;
        if (const blk::Block* block = parameters.find_block(blk::read("a:t='" + name + "'", "").text("a")))
            return block;
    }
    return nullptr;
}

blk::Parameter to_parameter(const std::string& name, const Value& value) {
    if (const bool* flag = std::get_if<bool>(&value)) return {name, blk::Type::Bool, *flag};
    if (const auto* integer = std::get_if<std::int64_t>(&value)) return {name, blk::Type::Int, *integer};
    if (const double* number = std::get_if<double>(&value)) return {name, blk::Type::Real, static_cast<float>(*number)};
    return {name, blk::Type::Text, std::get<std::string>(value)};
}

std::vector<blk::Block> to_blocks(const Option& option, std::span<const Settings> tables, const blk::Block& before) {
    std::vector<blk::Block> blocks;
    std::ranges::copy_if(before.blocks, std::back_inserter(blocks),
                         [&](const blk::Block& one) { return one.name == option.name; });
    blocks.resize(tables.size(), {option.name});
    for (std::size_t i = 0; i < tables.size(); ++i) {
        blk::Block& block = blocks[i];
        for (const Option& key : keys_of(option)) {
            const Value& value = tables[i].at(key.name);
            const auto is_it = [&](const auto& item) { return item.name == key.name; };
            if (const auto* inner = std::get_if<Tables>(&value)) {
                std::vector<blk::Block> replacements = to_blocks(key, *inner, block);
                std::erase_if(block.blocks, is_it);
                std::ranges::move(replacements, std::back_inserter(block.blocks));
            } else {
                std::erase_if(block.parameters, is_it);
                if (value != key.fallback) block.parameters.push_back(to_parameter(key.name, value));
            }
        }
    }
    return blocks;
}

} // namespace smelt::dagor
