#pragma once

#include "base/bytes.hpp"

#include <initializer_list>
#include <map>
#include <memory>
#include <string>

struct sqlite3;
struct sqlite3_stmt;

namespace smelt::engine {

/// A SQLite file whose columns are all blobs. One thread at a time; failures throw Error.
class Database {
public:
    using Row = std::span<const std::string_view>;

    Database(std::string path, bool create);

    /// Runs one statement, a string literal, with `values` for its question marks.
    void run(const char* sql, std::initializer_list<std::string_view> values = {},
             const std::function<void(Row)>& on_row = {});

private:
    [[noreturn]] void fail() const;

    std::string path_;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
    std::map<const char*, std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>> statements_;
};

} // namespace smelt::engine
