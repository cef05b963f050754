#include "script/plugin/table.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <set>

namespace smelt::script::plugin {
namespace {

/// Far beyond any real table: a larger count is a mistake, such as a size in bytes.
constexpr std::size_t most_rows = 1000;

/// Where the structs of version 1 end. Members after these are zero for a plugin that lacks them.
constexpr SmeltAbi first_abi{1, offsetof(SmeltPlugin, part_count) + sizeof(std::size_t),
                             offsetof(SmeltPart, asset_kinds) + sizeof(const char*),
                             offsetof(SmeltOption, maximum) + sizeof(double)};

constexpr std::string_view name_characters = "abcdefghijklmnopqrstuvwxyz0123456789_";

/// One of an array of structs that are `size` bytes each in the plugin, which may be more or fewer than here.
template <typename Row>
Row row_at(const Row* rows, std::size_t index, std::size_t size) {
    Row row{};
    std::memcpy(&row, reinterpret_cast<const char*>(rows) + index * size, std::min(size, sizeof(Row)));
    return row;
}

std::string text_of(const char* text) {
    if (text && !is_utf8(text)) throw Error("one of its texts isn't UTF-8");
    return text ? text : "";
}

std::vector<std::string> words_of(const char* list) {
    const std::string text = fold_case(text_of(list));
    std::vector<std::string> words;
    for (const std::string_view word : split(text, ' ')) {
        if (!word.empty()) words.emplace_back(word);
    }
    return words;
}

std::string name_of(const char* text) {
    std::string name = text_of(text);
    if (name.empty()) throw Error("it has no name");
    if (name.find_first_not_of(name_characters) != std::string::npos || name[0] < 'a') {
        throw Error("a name must be lower-case letters, digits and underscores, starting with a letter");
    }
    return name;
}

/// Reads each row, and says in an error which one it was.
template <typename Row>
auto read_rows(std::string_view kind, const Row* rows, std::size_t count, std::size_t size, const auto& read) {
    if (count > 0 && !rows) throw Error(fmt::format("{0}_count is {1}, but {0}s is null", kind, count));
    if (count == 0 && rows) throw Error(fmt::format("{0}s is set, but {0}_count is 0", kind));
    if (count > most_rows) throw Error(fmt::format("{}_count is {}, and the limit is {}", kind, count, most_rows));
    std::vector<decltype(read(*rows))> all;
    std::set<std::string> names;
    for (std::size_t index = 0; index < count; ++index) {
        const Row row = row_at(rows, index, size);
        try {
            all.push_back(read(row));
            if (!names.insert(row.name).second) throw Error("its name is used twice");
        } catch (const Error& error) {
            const bool named = row.name && *row.name && is_utf8(row.name);
            throw Error(named ? fmt::format("{} '{}': {}", kind, row.name, error.what())
                              : fmt::format("{}s[{}]: {}", kind, index, error.what()));
        }
    }
    return all;
}

Value zero_of(SmeltType type) {
    switch (type) {
    case SMELT_FLAG: return false;
    case SMELT_INTEGER: return std::int64_t{0};
    case SMELT_NUMBER: return 0.0;
    case SMELT_TEXT: return std::string();
    case SMELT_NUMBERS: return std::vector<double>();
    case SMELT_TEXTS: return std::vector<std::string>();
    }
    throw Error("its type isn't a SmeltType");
}

Value read_default(const Option& option, const SmeltOption& row) {
    try {
        if (!row.fallback) return option.accept(option.fallback);
        return row.type == SMELT_TEXT ? option.accept(text_of(row.fallback)) : option.parse(text_of(row.fallback));
    } catch (const Error& error) {
        throw Error(fmt::format("its default is wrong: {}", error.what()));
    }
}

StoredOption read_option(const SmeltOption& row) {
    Option option{name_of(row.name), zero_of(row.type), text_of(row.help), words_of(row.choices),
                  row.alternatives != 0};
    const bool is_list = row.type == SMELT_NUMBERS || row.type == SMELT_TEXTS;
    if (is_list && !option.choices.empty()) throw Error("a list can't have choices");
    if (option.alternatives && option.choices.empty()) throw Error("it has alternatives, but no choices");
    if (text_of(row.choices).find_first_of("|,") != std::string::npos) throw Error("only spaces may part its choices");
    if (!(row.minimum <= row.maximum)) {
        throw Error(fmt::format("its range, from {} to {}, is empty", row.minimum, row.maximum));
    }
    if (row.minimum != 0 || row.maximum != 0) {
        option.minimum = row.minimum;
        option.maximum = row.maximum;
    }

    // The default is what gives an option its type.
    Value fallback = read_default(option, row);
    if (fallback.index() != option.fallback.index()) throw Error("only a text's default may be one of its choices");
    option.fallback = std::move(fallback);
    return {std::move(option)};
}

void check_extension(const std::string& extension) {
    const bool plain = extension.find_first_not_of(std::string(name_characters) + ".-") == std::string::npos;
    if (!plain || !extension.starts_with('.') || extension.ends_with('.')) {
        throw Error(fmt::format("'{}' isn't an extension", extension), "write them like \".po .pot\"");
    }
}

Part read_part(const SmeltPart& row, const SmeltAbi& abi) {
    Part part{.name = name_of(row.name),
              .summary = text_of(row.summary),
              .extensions = words_of(row.extensions),
              .options = read_rows("option", row.options, row.option_count, abi.option_size, read_option),
              .imports_for = text_of(row.imports_for),
              .asset_kinds = words_of(row.asset_kinds),
              .run = row.run};
    if (!part.run) throw Error("it has no run function");
    std::ranges::for_each(part.extensions, check_extension);
    if (part.imports_for.empty() != part.asset_kinds.empty()) {
        throw Error("an importer needs both imports_for and asset_kinds");
    }
    if (!part.imports_for.empty() && part.extensions.empty()) throw Error("an importer needs extensions");
    return part;
}

void check_abi(const SmeltAbi& abi) {
    if (abi.version > SMELT_PLUGIN_VERSION) {
        throw Error(fmt::format("it needs version {} of the plugin interface, and this Smelt has {}", abi.version,
                                SMELT_PLUGIN_VERSION),
                    "update Smelt, or build the plugin with this one's smelt_plugin.h");
    }
    if (abi.version < first_abi.version || abi.plugin_size < first_abi.plugin_size ||
        abi.part_size < first_abi.part_size || abi.option_size < first_abi.option_size) {
        throw Error("its abi has a wrong version or size", "set it to SMELT_ABI, and don't pack the structs");
    }
}

} // namespace

std::vector<Part> read_table(const SmeltPlugin& plugin) {
    const SmeltAbi abi = plugin.abi;
    check_abi(abi);
    const SmeltPlugin whole = row_at(&plugin, 0, abi.plugin_size);
    auto parts = read_rows("part", whole.parts, whole.part_count, abi.part_size,
                           [&](const SmeltPart& row) { return read_part(row, abi); });
    if (parts.empty()) throw Error("it has no parts");

    std::set<std::string> extensions;
    for (const Part& part : parts) {
        for (const std::string& extension : part.extensions) {
            if (!extensions.insert(extension).second) throw Error(fmt::format("it claims '{}' twice", extension));
        }
    }
    return parts;
}

} // namespace smelt::script::plugin
