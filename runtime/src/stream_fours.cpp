#include "stream_fours.hpp"

#include <algorithm>

namespace smelt::runtime {
namespace {

/// Returns the group's last slot.
SMELT_INLINE std::uint32_t scatter(const ColumnGroup& group, std::uint32_t first, Batch& batch) {
    std::uint32_t slots[4];
    float from[4], to[4];
    (group.slots() - Words::of(static_cast<int>(first))).store(slots);
    (group.counts[0] * group.steps()).store(from);
    (group.counts[1] * group.steps()).store(to);
    const auto put = [&](int lane) {
        const std::uint32_t slot = std::min(slots[lane], Batch::nowhere);
        batch.from[slot] = from[lane], batch.to[slot] = to[lane];
    };
    // Backwards, since the columns that fill up the last group repeat the slot before them.
    put(3), put(2), put(1), put(0);
    return slots[3] + first;
}

} // namespace

void read_columns_by_fours(StreamPlace& place, std::uint32_t first, std::uint32_t count, Batch& batch) {
    read_fours(place, [&](const ColumnGroup& group) { return scatter(group, first, batch) < first + count; });
}

} // namespace smelt::runtime
