#pragma once

#include <string>
#include <vector>

namespace smelt::test {

using Words = std::vector<std::string>;

/// How a run of smelt ended. The functions read standard output as JSON, and throw if it isn't.
struct Result {
    /// Negative if a signal ended it.
    int status = 0;
    std::string out;
    std::string err;

    /// The value at a JSON pointer: a text as it is, anything else as compact JSON.
    std::string at(const std::string& pointer) const;

    /// One key of each item of "assets", sorted.
    Words each(const std::string& key) const;

    /// A build's counts other than zero: "1 built, 2 fresh".
    std::string counts() const;
};

/// JSON as `Result::at` spells it.
std::string compact(const std::string& json);

} // namespace smelt::test
