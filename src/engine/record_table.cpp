#include "engine/record_table.hpp"

#include "base/serial.hpp"

#include <algorithm>

namespace smelt::engine {

bool RecordTable::find(std::string_view name, Record& record) const {
    const auto position = position_of(name);
    if (position) Deserializer(as_bytes(rows_[*position].bytes))(record);
    return position.has_value();
}

std::optional<std::size_t> RecordTable::position_of(std::string_view name, std::size_t likely) const {
    if (likely < rows_.size() && rows_[likely].name == name) return likely;
    const auto row = std::ranges::lower_bound(rows_, name, {}, &Row::name);
    if (row == rows_.end() || row->name != name) return std::nullopt;
    return row - rows_.begin();
}

std::vector<std::string_view> RecordTable::names() const {
    std::vector<std::string_view> names(rows_.size());
    std::ranges::transform(rows_, names.begin(), &Row::name);
    return names;
}

void RecordTable::set(std::string_view name, std::string_view bytes) {
    const auto keep = [&](std::string_view text) {
        auto* copy = static_cast<char*>(arena_.allocate(text.size(), 1));
        return std::string_view(copy, text.copy(copy, text.size()));
    };
    if (sorted_ == rows_.size() && !bytes.empty()) {
        if (rows_.empty() || rows_.back().name < name) {
            ++sorted_;
        } else if (const auto position = position_of(name)) {
            rows_[*position].bytes = keep(bytes);
            return;
        }
    }
    rows_.push_back({keep(name), keep(bytes)});
}

void RecordTable::sort() {
    if (sorted_ == rows_.size()) return;
    const auto unsorted = rows_.begin() + static_cast<std::ptrdiff_t>(sorted_);
    std::ranges::stable_sort(unsorted, rows_.end(), {}, &Row::name);
    std::ranges::inplace_merge(rows_, unsorted, {}, &Row::name);
    // Of the rows with one name, the last is the newest.
    for (std::size_t i = 1; i < rows_.size(); ++i) {
        if (rows_[i - 1].name == rows_[i].name) rows_[i - 1].bytes = {};
    }
    std::erase_if(rows_, [](const Row& row) { return row.bytes.empty(); });
    sorted_ = rows_.size();
}

} // namespace smelt::engine
