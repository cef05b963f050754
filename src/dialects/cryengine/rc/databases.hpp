#pragma once

#include "dialects/cryengine/models/database.hpp"
#include "dialects/cryengine/rc/session.hpp"

#include <set>

namespace smelt::cryengine::rc {

/// The folder that SkeletonList.xml's paths start from: the source's root or, without a /sourceroot, the nearest above
/// it that has the configuration folder.
std::string animation_root(const Job& job, const Source& source);
std::string animation_config_folder(const Job& job, const std::string& root);

/// The databases of one animation root.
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

    /// Also Animations.img, if the run had every clip.
    void write();

private:
    std::string database_for(const std::string& source_path) const;
    std::string name_of(const std::string& source_path) const;

    const Job& job_;
    const std::string root_;
    std::optional<DatabaseTable> table_;
    /// The database of each clip of the run, by its source; empty for none.
    std::map<std::string, std::string> placed_;
    bool has_all_ = true;
    std::vector<CompiledClip> clips_;
};

} // namespace smelt::cryengine::rc
