#pragma once

#include "engine/oracle.hpp"
#include "engine/workspace.hpp"

namespace smelt::engine {

struct Verdict {
    enum class Kind {
        Fresh,
        /// Fresh, but files had to be hashed to know it; saving the record spares the next build that.
        Restamped,
        Stale,
        /// Nothing has changed since an attempt that failed.
        FailedBefore,
    };

    Kind kind = Kind::Fresh;
    std::string reason;

    bool is_fresh() const { return kind == Kind::Fresh || kind == Kind::Restamped; }
};

/// Decides whether records still hold, and says why not. One for each thread and platform.
class FreshnessCheck {
public:
    /// The digest of what embedding an asset gives now; nothing if it can't be had.
    using EmbedDigest = std::function<std::optional<Digest>(const Input& recorded)>;

    FreshnessCheck(Workspace& workspace, Oracle& oracle, Compilers compilers, const Catalog& catalog,
                   std::size_t platform);

    /// Renews the record's stamps where only they changed. Inputs are checked in the order that the compiler asked
    /// for them, so `embed_digest` is asked only about assets that a new run would embed too.
    Verdict check(Record& record, const Asset& asset, const EmbedDigest& embed_digest);

private:
    std::string recipe_change(const Digest& past, const Recipe& recipe);
    const char* file_change(os::StampCursor& cursor, const std::string& path, const std::optional<Digest>& digest,
                            os::FileStamp& stamp);
    std::string input_change(Input& input, const Asset& asset, const EmbedDigest& embed_digest);
    std::string read_change(Input& input);

    State& state_;
    Oracle& oracle_;
    Compilers compilers_;
    std::size_t platform_;
    os::StampCursor sources_;
    os::StampCursor products_;
    bool restamped_ = false;
};

/// In bounded memory. Nothing if the file can't be read.
std::optional<Digest> digest_of_file(const std::string& path, os::FileStamp& stamp);

Digest version_digest(const Compiler& compiler);

} // namespace smelt::engine
