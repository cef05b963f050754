#pragma once

#include <exception>
#include <string>

namespace smelt {

/// Where something stands. An empty file or a zero line means that it isn't known.
struct Place {
    std::string file;
    int line = 0;

    bool operator==(const Place&) const = default;
    static auto fields(auto& self, auto& visit) { return visit(self.file, self.line); }
};

enum class Severity { Warning, Error };

struct Diagnostic {
    Severity severity = Severity::Error;
    Place place;
    std::string message;

    bool operator==(const Diagnostic&) const = default;
    static auto fields(auto& self, auto& visit) { return visit(self.severity, self.place, self.message); }
};

/// The one exception type. `problem` says what is wrong and `hint` what to do, both in lower case with no full stop.
/// Code that sees only bytes leaves the place to whoever knows the file.
class Error : public std::exception {
public:
    explicit Error(std::string problem, const std::string& hint = {});
    Error(Place place, std::string problem, const std::string& hint = {});

    const char* what() const noexcept override { return diagnostic_.message.c_str(); }
    const Diagnostic& diagnostic() const { return diagnostic_; }

    /// This error, at `place` unless it names a file already.
    Error at(Place place) const;

private:
    Diagnostic diagnostic_;
};

/// Describes the exception being handled, of whatever type.
Diagnostic current_failure();

/// "file:line", or "file".
std::string to_string(const Place& place);
const char* to_string(Severity severity);

} // namespace smelt
