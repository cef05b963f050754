#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace re2 {
class RE2;
}

namespace smelt::script::lua {

/// The whole name, then `$1` and the rest.
using Captures = std::vector<std::string>;

/// Matches a whole output name, minding letter case. `*` captures as much text as it can and `?` one character;
/// a pattern between slashes is a regular expression.
class RulePattern {
public:
    /// Throws Error if it is malformed.
    explicit RulePattern(std::string text);

    const std::string& text() const { return text_; }
    int capture_count() const;

    std::optional<Captures> match(std::string_view name) const;

    /// The name whose captures would turn `form`, such as "$1.meta", into `result`. Nothing if they don't settle it.
    std::optional<std::string> name_behind(std::string_view form, std::string_view result) const;

    struct Piece {
        enum class Kind { Text, AnyText, AnyCharacter };

        Kind kind = Kind::Text;
        std::string text;
        int capture = 0;
    };

private:
    std::string text_;
    std::vector<Piece> pieces_;
    std::shared_ptr<const re2::RE2> regex_;
};

} // namespace smelt::script::lua
