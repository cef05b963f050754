#pragma once

#include "model/fbx/record.hpp"

#include <glm/ext/vector_double3.hpp>

#include <optional>

namespace smelt::model::fbx {

struct Property {
    std::string_view type;
    /// Letters: 'U' marks one that an artist added.
    std::string_view flags;
    Values values;
};

/// A record's Properties70 or Properties60, over those of its template.
class PropertyTable {
public:
    struct Entry {
        std::string_view name;
        const Record* record;

        Property read() const;
    };

    PropertyTable() = default;
    explicit PropertyTable(const Record& owner, const PropertyTable* defaults = nullptr);

    std::optional<Property> find(std::string_view name) const;
    /// Leaves the template aside.
    bool has_own(std::string_view name) const { return find_own(name) != nullptr; }

    /// The first value; missing if there is no such property.
    Value value(std::string_view name) const;
    double number(std::string_view name, double fallback) const;
    std::int64_t integer(std::string_view name, std::int64_t fallback = 0) const;
    /// A single number stands for all three.
    glm::dvec3 vector(std::string_view name, double fallback = 0) const;

    /// By name.
    std::span<const Entry> own() const { return entries_; }

private:
    const Entry* find_own(std::string_view name) const;

    std::vector<Entry> entries_;
    const PropertyTable* defaults_ = nullptr;
};

} // namespace smelt::model::fbx
