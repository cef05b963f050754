#include "runtime/src/load.hpp"
#include "runtime/src/pack_coding.hpp"
#include "use.h"

void seal(std::uint8_t* file, std::size_t size) {
    using namespace smelt::runtime;
    const auto put = [&](std::size_t at, auto value) { std::memcpy(file + at, &value, sizeof value); };
    const auto holds = [&](std::size_t at, std::size_t length) { return at <= size && length <= size - at; };
    if (!holds(0, sizeof(SmeltPackHeader))) return;
    if (std::memcmp(file, "SAN", 3) == 0) put(sizeof(SmeltHeader), checksum_of_clips(file, size));
    if (std::memcmp(file, SMELT_PACK_MAGIC, 4) != 0) return;

    const auto header = load<SmeltPackHeader>(file);
    put(offsetof(SmeltPackHeader, checksum), header_checksum(header));
    std::size_t at = header.directory;
    for (std::uint32_t i = 0; i < header.slots + header.entries && holds(at, sizeof(SmeltPackSlot)); ++i) {
        put(at + offsetof(SmeltPackSlot, check), slot_check(load<SmeltPackSlot>(file + at).record, i));
        at += sizeof(SmeltPackSlot);
    }
    while (holds(at, sizeof(SmeltPackRecord))) {
        const std::size_t record_size = load<SmeltPackRecord>(file + at).record_size;
        if (record_size < sizeof(SmeltPackRecord) || !holds(at, record_size)) return;
        put(at, record_checksum(file + at, record_size));
        at += record_size;
    }
}
