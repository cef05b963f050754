#pragma once

#include "base/settings.hpp"
#include "engine/database.hpp"
#include "engine/record_table.hpp"

#include <chrono>
#include <mutex>

namespace smelt::engine {

struct Recipe;

/// A recipe as an earlier build knew it, kept to say what changed.
struct PastRecipe {
    std::string type;
    std::string version;
    Settings settings;

    static auto fields(auto& self, auto& visit) { return visit(self.type, self.version, self.settings); }
};

/// What earlier builds did, in SQLite. It only saves work: a state that is damaged, from another release or about
/// another output folder is dropped, and the cache and the journal make up for it.
///
/// Changes may come from any thread. They reach the disk every second, and the tables at `settle`.
class State {
public:
    /// A read-only state touches nothing on disk, and takes changes in memory alone.
    State(std::string path, std::string output_folder, bool read_only);

    const RecordTable& table(const std::string& platform) const;
    std::vector<std::string> platforms() const;
    std::optional<PastRecipe> recipe(const Digest& digest);

    /// The very latest, from any thread and at any time. Returns false if there is none.
    bool find_latest(const std::string& platform, std::string_view name, Record& record);

    /// Whether no other process has changed, replaced or removed the file since it was read.
    bool is_current();

    void put(const std::string& platform, std::string_view name, const Record& record);
    void erase(const std::string& platform, std::string_view name);
    void remember(const Recipe& recipe);

    /// Saves every change and shows it in the tables, which no other thread may be reading.
    void settle();

    /// The journal's stamp when these records last agreed with it.
    const os::FileStamp& journal_stamp() const { return journal_stamp_; }
    void set_journal_stamp(const os::FileStamp& stamp);

private:
    struct Change {
        std::string platform;
        std::string name;
        /// Empty to erase.
        Bytes record;
    };

    void load();
    void create();
    void add(Change change);
    void save();
    std::string fingerprint();

    std::string path_;
    std::string identity_;
    bool read_only_;
    std::map<std::string, RecordTable, std::less<>> tables_;
    os::FileStamp journal_stamp_;
    std::string fingerprint_;

    std::mutex mutex_;
    std::optional<Database> database_;
    std::vector<Change> changes_;
    std::size_t saved_changes_ = 0;
    std::map<Digest, Bytes> unsaved_recipes_;
    std::chrono::steady_clock::time_point last_save_ = std::chrono::steady_clock::now();
};

} // namespace smelt::engine
