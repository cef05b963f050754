#pragma once

#include "engine/record.hpp"

#include <memory_resource>

namespace smelt::engine {

/// One platform's records by asset name, left encoded until asked for. They are sorted rather than hashed: the
/// database gives them in order and a build asks for neighbours in turn, so look-ups stay in the CPU's cache.
class RecordTable {
public:
    std::size_t size() const { return rows_.size(); }

    /// Reuses `record`'s memory. Returns false if there is none.
    bool find(std::string_view name, Record& record) const;

    /// Tries the row `likely` before it searches.
    std::optional<std::size_t> position_of(std::string_view name, std::size_t likely = 0) const;
    std::string_view name_at(std::size_t position) const { return rows_[position].name; }

    /// Sorted.
    std::vector<std::string_view> names() const;

    /// Adds or replaces a record, or with no bytes erases it. Call `sort` before using the table again.
    void set(std::string_view name, std::string_view bytes);
    void sort();

private:
    struct Row {
        std::string_view name;
        std::string_view bytes;
    };

    std::pmr::monotonic_buffer_resource arena_;
    std::vector<Row> rows_;
    /// How many rows at the start are in order, with no repeats or erasures.
    std::size_t sorted_ = 0;
};

} // namespace smelt::engine
