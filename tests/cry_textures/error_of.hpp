#pragma once

#include "base/error.hpp"

#include <functional>

namespace smelt::test {

/// "file:line: message" of the Error that `action` throws; empty if it throws none.
inline std::string error_of(const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        return to_string(error.diagnostic().place) + ": " + error.what();
    }
    return {};
}

} // namespace smelt::test
