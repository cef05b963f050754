#include "engine/record.hpp"

#include "base/serial.hpp"
#include "engine/action.hpp"

namespace smelt::engine {

std::optional<Digest> digest_of_part(std::span<const Product> products, std::string_view part) {
    if (part == product_names) return digest_of(serialize_names(products));
    const auto found = part.empty() ? products.begin() : std::ranges::find(products, part, &Product::name);
    return found == products.end() ? std::nullopt : std::optional(found->digest);
}

Bytes serialize_names(std::span<const Product> products) {
    std::vector<std::string> names(products.size());
    std::ranges::transform(products, names.begin(), &Product::name);
    return serialize(names);
}

} // namespace smelt::engine
