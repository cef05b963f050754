#pragma once

// What the writer and the reader of a pack must agree on.

#include "checksum.hpp"

#include <smelt_formats.h>

#include <cstring>

namespace smelt::runtime {

constexpr std::uint64_t entry_alignment = 16;
constexpr std::uint32_t largest_piece = 4 << 20;
/// The identity of a pack with no entries, and so the base of a patch that needs none.
constexpr std::uint64_t empty_identity = 1;

enum class KeyKind { Name, Id };

inline std::uint64_t hash_key(KeyKind kind, const char* key, std::size_t size) {
    return checksum(key, size, static_cast<std::uint64_t>(kind));
}

/// It differs for every other record, so that damage can't pass for a missing entry. `position` counts on from the
/// slots into the order.
constexpr std::uint32_t slot_check(std::uint32_t record, std::uint32_t position) {
    return (record + 1) * 0x9E3779B1U + position;
}

inline std::uint64_t header_checksum(const SmeltPackHeader& header) {
    return checksum(&header, offsetof(SmeltPackHeader, checksum));
}

inline std::uint64_t record_checksum(const std::uint8_t* record, std::size_t size) {
    return checksum(record + sizeof(std::uint64_t), size - sizeof(std::uint64_t));
}

/// What the extension of a product says that it is, or null.
const char* type_by_extension(const char* name);

} // namespace smelt::runtime
