#pragma once

// Both containers hold the same thing: a tree of named records, each with a list of values. Values stay in the file's
// bytes until somebody asks, so what Smelt doesn't use costs nothing and an array lives only as long as it is needed.

#include "base/bytes.hpp"

#include <string>

namespace smelt::model::fbx {

enum class Syntax : std::uint8_t { Text, LittleEndian, BigEndian };

struct Value {
    enum class Kind : std::uint8_t { Missing, Number, Text, Array };

    Kind kind = Kind::Missing;
    /// An array's type letter in a binary file.
    char element = 0;
    bool deflated = false;
    double number = 0;
    /// The number without a double's rounding, or an array's length.
    std::int64_t integer = 0;
    /// A string, a blob or an array's bytes, as stored.
    std::string_view text;

    explicit operator bool() const { return kind != Kind::Missing; }
    bool is_number() const { return kind == Kind::Number; }

    static Value of(std::int64_t whole) {
        return {.kind = Kind::Number, .number = static_cast<double>(whole), .integer = whole};
    }
    static Value of(double real);
};

/// Reads a record's values in order. After the last, they are missing.
struct Values {
    std::string_view rest;
    Syntax syntax = Syntax::Text;

    Value next();
};

/// Lives in a list where its descendants follow it.
struct Record {
    std::string_view name;
    Values values;
    std::uint32_t descendants = 0;
    /// Zero in a binary file.
    int line = 0;

    struct Iterator {
        const Record* at;

        const Record& operator*() const { return *at; }
        void operator++() { at += at->descendants + 1; }
        bool operator==(const Iterator&) const = default;
    };

    /// Over its children.
    Iterator begin() const { return {this + 1}; }
    Iterator end() const { return {this + 1 + descendants}; }

    /// The first child of that name, or else an empty record, which is false.
    const Record& operator[](std::string_view child) const;
    explicit operator bool() const { return !name.empty(); }

    Value value(int position = 0) const;

    /// An array or a run of numbers, as float, double, std::int32_t or std::int64_t.
    template <typename Number>
    std::vector<Number> numbers() const;

    /// One of its strings, without the text container's escapes.
    std::string unescape(std::string_view text) const;

    /// Throws Error at its line.
    [[noreturn]] void fail(const std::string& problem) const;
};

inline constexpr Record no_record;

/// Throws Error about a damaged file. `line` may be zero.
[[noreturn]] void fail_at(int line, const std::string& problem);

} // namespace smelt::model::fbx
