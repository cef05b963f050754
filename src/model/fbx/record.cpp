#include "model/fbx/record.hpp"

#include "base/error.hpp"
#include "model/fbx/container.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <memory>

namespace smelt::model::fbx {
namespace {

/// Saturates where a cast would wrap or be undefined.
template <typename To, typename From>
To convert(From number) {
    if constexpr (std::is_floating_point_v<To>) {
        return static_cast<To>(number);
    } else if constexpr (std::is_floating_point_v<From>) {
        constexpr double limit = 9e18;
        return convert<To>(
            static_cast<std::int64_t>(std::isnan(number) ? 0 : std::clamp<double>(number, -limit, limit)));
    } else {
        using Limits = std::numeric_limits<To>;
        return static_cast<To>(std::clamp<std::int64_t>(number, Limits::min(), Limits::max()));
    }
}

template <typename Number, typename Stored>
std::vector<Number> unpack_as(const Record& record, const Value& array) {
    const auto count = static_cast<std::size_t>(array.integer);
    const auto unpack_to = [&](Stored* items) {
        unpack_array(record, array, {reinterpret_cast<std::uint8_t*>(items), count * sizeof(Stored)});
    };
    std::vector<Number> numbers(count);
    if constexpr (std::is_same_v<Number, Stored>) {
        unpack_to(numbers.data());
    } else {
        const auto stored = std::make_unique_for_overwrite<Stored[]>(count);
        unpack_to(stored.get());
        std::transform(stored.get(), stored.get() + count, numbers.begin(), convert<Number, Stored>);
    }
    return numbers;
}

template <typename Number>
std::vector<Number> unpack(const Record& record, const Value& array) {
    switch (array.element) {
    case 'd': return unpack_as<Number, double>(record, array);
    case 'f': return unpack_as<Number, float>(record, array);
    case 'l': return unpack_as<Number, std::int64_t>(record, array);
    case 'i': return unpack_as<Number, std::int32_t>(record, array);
    default: return unpack_as<Number, std::uint8_t>(record, array);
    }
}

template <typename Number>
std::vector<Number> read_run(const Record& record, Values values, std::size_t expected) {
    std::vector<Number> numbers;
    numbers.reserve(std::min(expected, values.rest.size()));
    while (const Value value = values.next()) {
        if (!value.is_number()) record.fail(fmt::format("'{}' holds something that isn't a number", record.name));
        numbers.push_back(std::is_integral_v<Number> ? convert<Number>(value.integer) : convert<Number>(value.number));
    }
    if (numbers.size() < expected) {
        record.fail(fmt::format("'{}' claims {} numbers but holds {}", record.name, expected, numbers.size()));
    }
    return numbers;
}

} // namespace

Value Value::of(double real) {
    return {.kind = Kind::Number, .number = real, .integer = convert<std::int64_t>(real)};
}

Value Values::next() {
    return syntax == Syntax::Text ? take_text_value(*this) : take_binary_value(*this);
}

const Record& Record::operator[](std::string_view child) const {
    for (const Record& record : *this) {
        if (record.name == child) return record;
    }
    return no_record;
}

Value Record::value(int position) const {
    Values reader = values;
    for (int i = 0; i < position; ++i) reader.next();
    return reader.next();
}

template <typename Number>
std::vector<Number> Record::numbers() const {
    const Value first = value();
    if (first.kind != Value::Kind::Array) return read_run<Number>(*this, values, 0);
    if (values.syntax != Syntax::Text) return unpack<Number>(*this, first);
    return read_run<Number>(*this, (*this)["a"].values, static_cast<std::size_t>(first.integer));
}

template std::vector<float> Record::numbers() const;
template std::vector<double> Record::numbers() const;
template std::vector<std::int32_t> Record::numbers() const;
template std::vector<std::int64_t> Record::numbers() const;

std::string Record::unescape(std::string_view text) const {
    if (values.syntax != Syntax::Text) return std::string(text);
    using Escape = std::pair<std::string_view, char>;
    static constexpr std::array<Escape, 3> escapes{{{"&quot;", '"'}, {"&cr;", '\r'}, {"&lf;", '\n'}}};
    std::string plain;
    while (!text.empty()) {
        const auto* escape = std::ranges::find_if(escapes, [&](const Escape& e) { return text.starts_with(e.first); });
        plain += escape == escapes.end() ? text.front() : escape->second;
        text.remove_prefix(escape == escapes.end() ? 1 : escape->first.size());
    }
    return plain;
}

void Record::fail(const std::string& problem) const {
    fail_at(line, problem);
}

void fail_at(int line, const std::string& problem) {
    throw Error(Place{.line = line}, problem, "export the file again");
}

} // namespace smelt::model::fbx
