#include "engine/database.hpp"

#include "engine/database_damage.hpp"

#include <fmt/core.h>
#include <sqlite3.h>

namespace smelt::engine {

Database::Database(std::string path, bool create) : path_(std::move(path)), connection_(nullptr, sqlite3_close) {
    sqlite3* connection = nullptr;
    const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (create ? SQLITE_OPEN_CREATE : 0);
    const int status = sqlite3_open_v2(path_.c_str(), &connection, flags, nullptr);
    connection_.reset(connection);
    if (status != SQLITE_OK) fail();
    constexpr int wait_for_other_process_ms = 60'000;
    sqlite3_busy_timeout(connection, wait_for_other_process_ms);
}

void Database::run(const char* sql, std::initializer_list<std::string_view> values,
                   const std::function<void(Row)>& on_row) {
    auto& prepared = statements_.try_emplace(sql, nullptr, sqlite3_finalize).first->second;
    sqlite3_stmt* statement = prepared.get();
    if (!statement) {
        if (sqlite3_prepare_v2(connection_.get(), sql, -1, &statement, nullptr) != SQLITE_OK) fail();
        prepared.reset(statement);
    }
    const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> reset_at_exit(statement, sqlite3_reset);

    int position = 0;
    for (const auto value : values) {
        sqlite3_bind_blob64(statement, ++position, value.empty() ? "" : value.data(), value.size(), SQLITE_STATIC);
    }
    std::vector<std::string_view> row(sqlite3_column_count(statement));
    for (int status = 0; (status = sqlite3_step(statement)) != SQLITE_DONE;) {
        if (status != SQLITE_ROW) fail();
        for (int i = 0; i < std::ssize(row); ++i) {
            const auto* data = static_cast<const char*>(sqlite3_column_blob(statement, i));
            row[i] = {data, static_cast<std::size_t>(sqlite3_column_bytes(statement, i))};
        }
        if (on_row) on_row(row);
    }
}

void Database::fail() const {
    const std::string message = fmt::format("can't use '{}': {}", path_, sqlite3_errmsg(connection_.get()));
    switch (sqlite3_errcode(connection_.get())) {
    case SQLITE_BUSY:
    case SQLITE_CANTOPEN:
    case SQLITE_FULL:
    case SQLITE_IOERR:
    case SQLITE_NOMEM: throw Error(message);
    // Damage shows in many ways: a flipped bit can make the file read-only, or rename a column.
    default: throw DatabaseDamage(message);
    }
}

} // namespace smelt::engine
