#include "runtime/src/load.hpp"
#include "runtime/src/pack_coding.hpp"

/// Mends the checksums of a damaged file, so that the checks behind them are reached.
extern "C" void seal(std::uint8_t* file, const std::uint8_t* original, std::size_t size) {
    using namespace smelt::runtime;
    const auto put = [&](std::size_t at, auto value) { std::memcpy(file + at, &value, sizeof value); };
    if (std::memcmp(original, "SAN", 3) == 0) put(sizeof(SmeltHeader), checksum_of_clips(file, size));
    if (std::memcmp(original, SMELT_PACK_MAGIC, 4) != 0) return;

    put(offsetof(SmeltPackHeader, checksum), header_checksum(load<SmeltPackHeader>(file)));
    const auto header = load<SmeltPackHeader>(original);
    std::size_t at = header.directory;
    for (std::uint32_t i = 0; i < header.slots + header.entries; ++i, at += sizeof(SmeltPackSlot))
        put(at + offsetof(SmeltPackSlot, check), slot_check(load<SmeltPackSlot>(file + at).record, i));
    for (; at < size; at += load<SmeltPackRecord>(original + at).record_size)
        put(at, record_checksum(file + at, load<SmeltPackRecord>(original + at).record_size));
}
