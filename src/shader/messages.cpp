#include "shader/messages.hpp"

#include "base/text.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

namespace smelt::shader {
namespace {

constexpr std::size_t most_errors_listed = 20;

/// glslang writes "'token' : problem detail", with empty parts and padding.
std::string tidy(std::string message) {
    static const RE2 no_token("^'' : +");
    static const RE2 token("^('.*?') : +");
    static const RE2 padding(" {2,}");
    static const RE2 expectation("^'(.*)' : Expected *$");
    static const RE2 stray_byte(R"(^'[\x80-\xff]' : unexpected token)", RE2::Latin1);
    if (RE2::PartialMatch(message, stray_byte)) return "a character outside ASCII may stand only in a comment";
    RE2::Replace(&message, expectation, R"(expected \1)");
    if (!RE2::Replace(&message, no_token, "")) RE2::Replace(&message, token, R"(\1: )");
    RE2::GlobalReplace(&message, padding, " ");
    return std::string(trim(message, " ."));
}

/// Whether it only follows from an error before it.
bool is_echo(const Diagnostic& diagnostic, std::span<const Diagnostic> earlier) {
    static const RE2 summary(R"(\d+ compilation errors.*|compilation terminated)");
    if (RE2::FullMatch(diagnostic.message, summary)) return true;
    return !earlier.empty() && earlier.back().severity == Severity::Error && diagnostic.place.line > 0 &&
           earlier.back().place == diagnostic.place;
}

std::string describe_place(const Place& place) {
    if (!place.file.empty()) return to_string(place) + ": ";
    return place.line > 0 ? fmt::format("line {}: ", place.line) : "";
}

} // namespace

std::vector<Diagnostic> parse_log(std::string_view log) {
    static const RE2 entry(R"((ERROR|WARNING|INTERNAL ERROR|UNIMPLEMENTED): (.*))", RE2::Latin1);
    static const RE2 placed(R"(([^:]+):(\d+): (.*))", RE2::Latin1);
    // The HLSL grammar says what it expected in a form of its own.
    static const RE2 expected(R"(([^:]+)\((\d+)\): error at column \d+, (.*))", RE2::Latin1);

    std::vector<Diagnostic> diagnostics;
    for (const std::string_view line : split(log, '\n')) {
        // The linker names a function on a line of its own, followed by its mangled parameters.
        if (line.starts_with("    ") && !diagnostics.empty()) {
            diagnostics.back().message += fmt::format(" {}", trim(line.substr(0, line.find('('))));
            continue;
        }
        Diagnostic diagnostic;
        auto& [file, number] = diagnostic.place;
        std::string severity;
        std::string rest;
        if (RE2::FullMatch(line, entry, &severity, &rest)) {
            if (!RE2::FullMatch(rest, placed, &file, &number, &diagnostic.message)) diagnostic.message = rest;
        } else if (!RE2::FullMatch(line, expected, &file, &number, &diagnostic.message)) {
            continue;
        }
        diagnostic.severity = severity == "WARNING" ? Severity::Warning : Severity::Error;
        diagnostic.message = tidy(std::move(diagnostic.message));
        if (!is_echo(diagnostic, diagnostics)) diagnostics.push_back(std::move(diagnostic));
    }
    return diagnostics;
}

Error combine_errors(std::span<const Diagnostic> errors) {
    if (errors.empty()) return Error("glslang failed without saying why");
    std::string message = errors.front().message;
    for (const Diagnostic& error : errors.first(std::min(errors.size(), most_errors_listed)).subspan(1)) {
        message += fmt::format("; also {}{}", describe_place(error.place), error.message);
    }
    if (errors.size() > most_errors_listed) message += fmt::format("; and {} more", errors.size() - most_errors_listed);
    return {errors.front().place, message};
}

} // namespace smelt::shader
