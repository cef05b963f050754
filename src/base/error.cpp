#include "base/error.hpp"

#include <new>

namespace smelt {

Error::Error(std::string problem, const std::string& hint) : Error(Place{}, std::move(problem), hint) {}

Error::Error(Place place, std::string problem, const std::string& hint)
    : diagnostic_{Severity::Error, std::move(place), std::move(problem)} {
    if (!hint.empty()) diagnostic_.message += "; " + hint;
}

Error Error::at(Place place) const {
    if (!diagnostic_.place.file.empty()) return *this;
    if (place.line == 0) place.line = diagnostic_.place.line;
    return {std::move(place), diagnostic_.message};
}

Diagnostic current_failure() {
    try {
        throw;
    } catch (const Error& error) {
        return error.diagnostic();
    } catch (const std::bad_alloc&) {
        return {.message = "out of memory"};
    } catch (const std::exception& error) {
        return {.message = error.what()};
    }
}

std::string to_string(const Place& place) {
    return place.line > 0 ? place.file + ':' + std::to_string(place.line) : place.file;
}

const char* to_string(Severity severity) {
    return severity == Severity::Warning ? "warning" : "error";
}

} // namespace smelt
