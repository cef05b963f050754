#include "engine/state.hpp"

#include "base/serial.hpp"
#include "engine/catalog.hpp"
#include "engine/database_damage.hpp"
#include "os/files.hpp"

#include <ranges>

namespace smelt::engine {
namespace {

/// Raise it when Record or the tables change.
constexpr std::string_view layout = "4";
constexpr std::chrono::seconds save_interval(1);

/// SQLite doesn't notice damage inside a value.
std::string checksum(std::string_view platform, std::string_view name, std::string_view record) {
    const std::hash<std::string_view> hash;
    const std::uint64_t sum = hash(platform) + 3 * hash(name) + 5 * hash(record);
    return {reinterpret_cast<const char*>(&sum), sizeof sum};
}

std::string count_records(const auto& tables) {
    std::size_t count = 0;
    for (const auto& entry : tables) count += entry.second.size();
    return std::to_string(count);
}

void insert(Database& database, const std::string& platform, std::string_view name, ByteView record) {
    database.run("INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?)",
                 {platform, name, as_text(record), checksum(platform, name, as_text(record))});
}

/// Damage that reading didn't meet ends the file's life, but not the build, which has the records in memory.
void write(std::optional<Database>& database, const std::string& path, const std::function<void(Database&)>& changes) {
    if (!database) return;
    try {
        database->run("BEGIN");
        changes(*database);
        database->run("COMMIT");
    } catch (const DatabaseDamage&) {
        database.reset();
        os::remove_file(path);
    } catch (const Error&) {
        // Closing rolls the transaction back, which would otherwise lock others out for as long as an agent runs.
        database.reset();
        throw;
    }
}

} // namespace

State::State(std::string path, std::string output_folder, bool read_only)
    : path_(std::move(path)), identity_(std::string(layout) + ' ' + std::move(output_folder)), read_only_(read_only) {
    try {
        load();
    } catch (const Error&) {
        tables_.clear();
        journal_stamp_ = {};
        database_.reset();
        if (!read_only_) create();
    }
    if (!read_only_) fingerprint_ = fingerprint();
}

/// SQLite's `data_version` changes with every commit but this connection's own.
std::string State::fingerprint() {
    std::string text = std::to_string(os::stamp_of(path_).value_or(os::FileStamp{}).inode) + ' ';
    database_->run("PRAGMA data_version", {}, [&](Database::Row row) { text += row[0]; });
    return text;
}

bool State::is_current() try {
    const std::lock_guard lock(mutex_);
    return database_ && fingerprint() == fingerprint_;
} catch (const Error&) {
    return false;
}

bool State::find_latest(const std::string& platform, std::string_view name, Record& record) {
    const std::lock_guard lock(mutex_);
    for (const Change& change : std::views::reverse(changes_)) {
        if (change.name != name || change.platform != platform) continue;
        if (!change.record.empty()) record = deserialize<Record>(change.record);
        return !change.record.empty();
    }
    return table(platform).find(name, record);
}

void State::load() {
    database_.emplace(path_, false);
    // Any record that was once true can safely be believed or lost, so nothing waits for the disk.
    database_->run("PRAGMA synchronous = OFF");
    database_->run("BEGIN");
    bool ours = false;
    std::string settled_count;
    database_->run("SELECT journal, records FROM header WHERE identity = ?", {identity_}, [&](Database::Row row) {
        ours = true;
        journal_stamp_ = deserialize<os::FileStamp>(as_bytes(row[0]));
        settled_count = row[1];
    });
    if (!ours) throw Error("the state is another's");

    auto table = tables_.end();
    database_->run("SELECT platform, name, record, checksum FROM records", {}, [&](Database::Row row) {
        if (row[3] != checksum(row[0], row[1], row[2])) throw Error("the state is damaged");
        if (table == tables_.end() || table->first != row[0]) table = tables_.try_emplace(std::string(row[0])).first;
        table->second.set(row[1], row[2]);
    });
    for (auto& entry : tables_) entry.second.sort();
    // Nor does SQLite miss rows. The journal then has to say which products were theirs.
    if (count_records(tables_) != settled_count) journal_stamp_ = {};
    database_->run("COMMIT");
}

void State::create() {
    os::remove_file(path_);
    os::remove_file(path_ + "-journal");
    database_.emplace(path_, true);
    database_->run("PRAGMA synchronous = OFF");
    database_->run("PRAGMA page_size = 16384");
    database_->run("BEGIN");
    database_->run("CREATE TABLE header (identity, journal, records)");
    database_->run("CREATE TABLE recipes (digest PRIMARY KEY, recipe) WITHOUT ROWID");
    database_->run("CREATE TABLE records (platform, name, record, checksum, PRIMARY KEY (platform, name)) "
                   "WITHOUT ROWID");
    database_->run("INSERT INTO header VALUES (?, ?, ?)", {identity_, as_text(serialize(journal_stamp_)), "0"});
    database_->run("COMMIT");
}

const RecordTable& State::table(const std::string& platform) const {
    static const RecordTable empty;
    const auto found = tables_.find(platform);
    return found == tables_.end() ? empty : found->second;
}

std::vector<std::string> State::platforms() const {
    std::vector<std::string> names;
    names.reserve(tables_.size());
    for (const auto& entry : tables_) names.push_back(entry.first);
    return names;
}

std::optional<PastRecipe> State::recipe(const Digest& digest) {
    const std::lock_guard lock(mutex_);
    std::optional<PastRecipe> recipe;
    try {
        if (!database_) return std::nullopt;
        database_->run("SELECT recipe FROM recipes WHERE digest = ?", {as_text(digest.bytes)},
                       [&](Database::Row row) { recipe = deserialize<PastRecipe>(as_bytes(row[0])); });
        return recipe;
    } catch (const Error&) {
        return std::nullopt; // Damage here costs only the detail of an explanation.
    }
}

void State::put(const std::string& platform, std::string_view name, const Record& record) {
    add({platform, std::string(name), serialize(record)});
}

void State::erase(const std::string& platform, std::string_view name) {
    add({platform, std::string(name)});
}

void State::remember(const Recipe& recipe) {
    const std::lock_guard lock(mutex_);
    if (unsaved_recipes_.contains(recipe.digest)) return;
    unsaved_recipes_[recipe.digest] = serialize(recipe.compiler->type, recipe.compiler->version, recipe.settings);
}

void State::add(Change change) {
    const std::lock_guard lock(mutex_);
    changes_.push_back(std::move(change));
    if (std::chrono::steady_clock::now() - last_save_ > save_interval) save();
}

void State::save() {
    last_save_ = std::chrono::steady_clock::now();
    if (read_only_ || saved_changes_ == changes_.size()) return;
    write(database_, path_, [&](Database& database) {
        for (const auto& [digest, recipe] : unsaved_recipes_)
            database.run("INSERT OR IGNORE INTO recipes VALUES (?, ?)", {as_text(digest.bytes), as_text(recipe)});
        for (const auto& [platform, name, record] : std::span(changes_).subspan(saved_changes_)) {
            if (record.empty()) {
                database.run("DELETE FROM records WHERE platform = ? AND name = ?", {platform, name});
            } else {
                insert(database, platform, name, record);
            }
        }
    });
    unsaved_recipes_.clear();
    saved_changes_ = changes_.size();
}

void State::settle() {
    const std::lock_guard lock(mutex_);
    save();
    for (const auto& [platform, name, record] : changes_) tables_[platform].set(name, as_text(record));
    for (auto& entry : tables_) entry.second.sort();
    changes_ = std::vector<Change>();
    saved_changes_ = 0;
}

void State::set_journal_stamp(const os::FileStamp& stamp) {
    if (read_only_) return;
    const std::lock_guard lock(mutex_);
    journal_stamp_ = stamp;
    const auto update_header = [&](Database& database) {
        database.run("UPDATE header SET journal = ?1, records = ?2 WHERE (journal, records) IS NOT (?1, ?2)",
                     {as_text(serialize(stamp)), count_records(tables_)});
    };
    write(database_, path_, update_header);
    if (database_ || os::stamp_of(path_)) return;

    // Damage has ended the file. Until there is another, the journal alone knows what Smelt owns.
    create();
    write(database_, path_, [&](Database& database) {
        Record record;
        for (const auto& [platform, records] : tables_) {
            for (const std::string_view name : records.names()) {
                if (records.find(name, record)) insert(database, platform, name, serialize(record));
            }
        }
        update_header(database);
    });
}

} // namespace smelt::engine
