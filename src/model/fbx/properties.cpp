#include "model/fbx/properties.hpp"

#include <algorithm>

namespace smelt::model::fbx {

Property PropertyTable::Entry::read() const {
    Values values = record->values;
    values.next();
    const std::string_view type = values.next().text;
    // FBX 7 puts a label after the type.
    if (record->name == "P") values.next();
    const std::string_view flags = values.next().text;
    return {type, flags, values};
}

PropertyTable::PropertyTable(const Record& owner, const PropertyTable* defaults) : defaults_(defaults) {
    const Record& modern = owner["Properties70"];
    const Record& list = modern ? modern : owner["Properties60"];
    entries_.reserve(list.descendants);
    for (const Record& record : list) entries_.push_back({record.value().text, &record});
    // Of two with one name, the later counts.
    std::ranges::sort(entries_, [](const Entry& a, const Entry& b) {
        const int order = a.name.compare(b.name);
        return order != 0 ? order < 0 : a.record > b.record;
    });
}

const PropertyTable::Entry* PropertyTable::find_own(std::string_view name) const {
    const auto entry = std::ranges::lower_bound(entries_, name, {}, &Entry::name);
    return entry != entries_.end() && entry->name == name ? &*entry : nullptr;
}

std::optional<Property> PropertyTable::find(std::string_view name) const {
    if (const Entry* entry = find_own(name)) return entry->read();
    return defaults_ ? defaults_->find(name) : std::nullopt;
}

Value PropertyTable::value(std::string_view name) const {
    auto property = find(name);
    return property ? property->values.next() : Value();
}

double PropertyTable::number(std::string_view name, double fallback) const {
    const Value first = value(name);
    return first.is_number() ? first.number : fallback;
}

std::int64_t PropertyTable::integer(std::string_view name, std::int64_t fallback) const {
    const Value first = value(name);
    return first.is_number() ? first.integer : fallback;
}

glm::dvec3 PropertyTable::vector(std::string_view name, double fallback) const {
    glm::dvec3 result(fallback);
    auto property = find(name);
    for (int axis = 0; property && axis < 3; ++axis) {
        const Value item = property->values.next();
        result[axis] = item.is_number() ? item.number : result.x;
    }
    return result;
}

} // namespace smelt::model::fbx
