#pragma once

#include "dialects/cryengine/models/database.hpp"
#include "dialects/cryengine/rc/session.hpp"

#include <set>

namespace smelt::cryengine::rc {

/// The folder that SkeletonList.xml's paths start from: the first that has that file, of the source's own root and the
/// other source roots or, without any, the folders above it.
std::string animation_root(const Job& job, const Source& source);
std::string animation_config_folder(const Job& job, const std::string& root);

/// Where the paths of its databases start.
std::string database_root(const Job& job, const Source& clip);

/// The databases below one such folder.
class Databases {
public:
    /// Throws Error for a broken DBATable.json.
    Databases(const Job& job, const Source& any_clip);

    /// Notes a clip of this run.
    void want(const Source& clip);

    /// The other clips of the same databases, which can only be written whole.
    std::vector<Source> companions();

    /// Returns whether a database takes it, so that it gets no file of its own.
    bool take(const Source& clip, Bytes caf);

    /// Also Animations.img, if the run had every clip. A file that exists is never replaced by one that lacks a clip.
    void write();

private:
    std::string database_for(const Source& clip) const;
    std::string name_of(const Source& clip) const;

    const Job& job_;
    const std::string target_;
    std::vector<std::string> roots_;
    std::optional<DatabaseTable> table_;
    /// The database of each clip of the run, by its name; empty for none, and once it is taken.
    std::map<std::string, std::string> placed_;
    bool has_all_ = true;
    std::vector<CompiledClip> clips_;
};

} // namespace smelt::cryengine::rc
