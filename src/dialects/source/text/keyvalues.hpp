#pragma once

// Valve's KeyValues text, as in materials, gameinfo.txt and vtex's settings.

#include <string>
#include <string_view>
#include <vector>

namespace smelt::source {

constexpr int max_keyvalues_depth = 64;
constexpr std::size_t max_keyvalues_size = 4 << 20;

/// A key with a value, or with a block of further keys.
struct KeyValue {
    std::string key;
    /// As written: there are no escapes. Empty for a block, and for a key that stands alone.
    std::string value;
    /// What stands between the brackets of a test such as [$WIN32]; empty if there is none.
    std::string condition;
    int line = 0;
    bool is_block = false;
    /// In the file's order. Keys may repeat.
    std::vector<KeyValue> children;

    /// In any letter case.
    bool is(std::string_view name) const;

    /// Whether a game on a Windows PC heeds it.
    bool applies() const;

    /// The first child of that name that applies; null if there is none.
    const KeyValue* find(std::string_view name) const;
};

/// A nameless block that holds the file's top-level keys. Throws Error, at `file` and a line, for bad syntax and for
/// text beyond the limits above.
KeyValue read_keyvalues(std::string_view text, const std::string& file = {});

} // namespace smelt::source
