#pragma once

#include "base/settings.hpp"

#include <limits>
#include <span>

namespace smelt {

/// One row of a compiler's options table, which drives validation, `smelt options` and the reference page.
struct Option {
    std::string name;
    /// The default, whose type is the option's type.
    Value fallback;
    std::string help;
    /// The words that a text may be; a flag or a number takes them besides its own values. Any letter case is read.
    std::vector<std::string> choices;
    /// Whether a text may list several choices, as in "bc1|bc3".
    bool alternatives = false;
    /// The range of a number, or of each number in a list.
    double minimum = -std::numeric_limits<double>::infinity();
    double maximum = std::numeric_limits<double>::infinity();
    /// What each table in a list of them may hold. A key with this option's own name holds such a list again.
    std::vector<Option> keys;

    /// `value` in its one canonical form, so that equal meanings give equal cache keys.
    /// Throws Error, with the nearest valid spelling, if this option doesn't allow it.
    Value accept(const Value& value) const;

    /// The same for a value from the command line, where texts need no quotes and lists no brackets.
    Value parse(std::string_view text) const;

    /// "flag", "integer", "number", "text", "numbers", "texts" or "tables".
    std::string_view type_name() const;

    /// The allowed values, for people.
    std::string allowed() const;
};

const Option* find_option(std::span<const Option> options, std::string_view name);

/// The options' defaults, overridden by `given`. Throws Error for an unknown key or a bad value.
Settings complete_settings(std::span<const Option> options, const Settings& given = {});

} // namespace smelt
