#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace smelt {

/// The regular expression that matches what a glob does: `*` and `?` stop at '/', `**/` is zero or more folders,
/// `[a-z]` and `[!a-z]` are one character, and `{a,b}` is either. Throws Error if a bracket isn't closed.
std::string glob_to_regex(std::string_view glob);

/// Regular expressions that match whole names, ignoring letter case and Unicode form. One pass over a name tries
/// them all. Once sealed, any number of threads may match.
class PatternSet {
public:
    PatternSet();
    PatternSet(PatternSet&&) noexcept;
    PatternSet& operator=(PatternSet&&) noexcept;
    ~PatternSet();

    /// Returns how many groups the pattern captures. Throws Error if it is malformed.
    int add(const std::string& regex);
    void seal();

    /// Fills `found` with the positions of the patterns that match, in the order they were added.
    void match(std::string_view name, std::vector<int>& found) const;

    /// What a matching pattern's groups hold; the first item is the whole name.
    std::vector<std::string> captures(int position, std::string_view name) const;

private:
    struct Automata;
    std::unique_ptr<Automata> automata_;
};

/// The highest N among the `$N` in `text`, or nothing if it has none.
std::optional<int> highest_capture(std::string_view text);

/// Replaces `$0` to `$9` by captures, and `$$` by a dollar sign.
std::string expand_captures(std::string_view text, std::span<const std::string> captures);

} // namespace smelt
