#pragma once

#include "model/scene.hpp"

#include <nlohmann/json_fwd.hpp>

namespace smelt::model::gltf {

/// A place in untrusted JSON, where there may be nothing. Asking for the wrong type throws Error, naming the place.
class Field {
public:
    Field() = default;
    explicit Field(const nlohmann::json& root) : value_(&root) {}

    explicit operator bool() const { return value_ != nullptr; }

    /// Follows keys that slashes separate. Only objects have anything below them.
    Field operator[](std::string_view keys) const;
    std::vector<std::pair<std::string, Field>> members() const;

    /// Of a list.
    std::size_t size() const;
    Field item(std::size_t position) const;
    std::vector<Field> items() const;

    bool flag(bool fallback = false) const;
    double number(double fallback = 0) const;
    std::string_view text(std::string_view fallback = {}) const;
    /// Not negative, and small enough to be multiplied by a stride.
    std::uint64_t whole(std::uint64_t fallback = 0) const;
    /// Into a list of `count`; `none` if there is nothing here.
    int index(std::size_t count) const;
    /// A list of `count` numbers or, for a count of one, a number.
    std::vector<float> numbers(std::size_t count) const;
    /// The position of this text among `names`.
    std::size_t choice(std::span<const std::string_view> names, std::size_t fallback = 0) const;

    /// Numbers, flags and lists of them are numbers; the rest is text.
    material::Parameter parameter() const;

    [[noreturn]] void fail(std::string_view problem) const;

private:
    Field(const nlohmann::json* value, std::string place) : value_(value), place_(std::move(place)) {}

    Field member(std::string_view key) const;

    const nlohmann::json* value_ = nullptr;
    std::string place_;
};

/// The members of `extras` but for Smelt's notes. Those of an object within it are named "outer.inner".
Properties read_properties(const Field& extras);

} // namespace smelt::model::gltf
