#pragma once

#include "engine/state.hpp"

#include <atomic>

namespace smelt::engine {

/// The list of files that Smelt owns, kept in the output folder itself. A product is noted before it is published,
/// so ownership survives a crash and the loss of the state.
///
/// The file is a header line, then four NUL-terminated texts for each product: platform, product, asset and source.
/// Builds read it only if its stamp isn't the one that the state remembers.
class Journal {
public:
    Journal(std::string output_folder, State& state, bool read_only);

    /// Gives the state a record of every product that only the journal knows. Call it before looking at records.
    void recover();

    /// Whether it is the file that the state last agreed with.
    bool is_current() const { return os::stamp_of(path_).value_or(os::FileStamp{}) == state_.journal_stamp(); }

    /// Any thread may call this and `forget`.
    void note(const std::string& platform, std::string_view asset, const Record& record);

    /// Says that a product is Smelt's no longer. `settle` takes it off the list.
    void forget() { outdated_ = true; }

    /// Saves the state, and brings the journal into line with it.
    void settle();

private:
    std::string folder_;
    std::string path_;
    State& state_;
    bool read_only_;
    std::mutex mutex_;
    std::atomic<bool> outdated_ = false;
    bool exists_ = false;
};

} // namespace smelt::engine
