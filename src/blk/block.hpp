#pragma once

// Dagor's DataBlock, as its text form describes it.

#include "base/error.hpp"

#include <cstdint>
#include <span>
#include <variant>
#include <vector>

namespace smelt::blk {

enum class Type { Text, Int, Int64, Real, Bool, Color, Point2, Point3, Point4, IPoint2, IPoint3, IPoint4, Matrix };

/// As a file spells it: "t", "ip3".
std::string_view to_string(Type type);

struct Parameter {
    std::string name;
    Type type = Type::Text;
    /// Colours, points and matrices are lists.
    std::variant<std::string, std::int64_t, float, bool, std::vector<float>, std::vector<std::int64_t>> value;
    Place place;

    /// These throw Error, at its place, if it has another type.
    const std::string& text() const;
    bool flag() const;
    std::int64_t integer() const;
};

/// Names are case-sensitive and may repeat. Parameters and blocks each keep their order.
struct Block {
    std::string name;
    std::vector<Parameter> parameters;
    std::vector<Block> blocks;
    Place place;

    /// The first of that name, or null.
    const Parameter* find(std::string_view key) const;
    const Block* find_block(std::string_view key) const;

    /// An empty block if there is none.
    const Block& block(std::string_view key) const;

    /// These throw Error, at its place, if the first of that name has another type.
    std::string text(std::string_view key, std::string_view fallback = {}) const;
    bool flag(std::string_view key, bool fallback) const;
    std::vector<std::string> texts(std::string_view key) const;
};

} // namespace smelt::blk
