#pragma once

#include "base/bytes.hpp"

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// What a full build makes of its compiled clips.
namespace smelt::cryengine {

/// The tags of an .animsettings file. `file` names it in errors.
std::vector<std::string> read_animation_tags(ByteView animsettings, const std::string& file);

/// DBATable.json: which clips go into which database.
class DatabaseTable {
public:
    /// Throws Error, placed in `file`.
    DatabaseTable(ByteView json, const std::string& file);

    /// The path of the first entry that takes the clip. Letter case and the kind of slash don't matter.
    std::optional<std::string> database_for(std::string_view caf_path, std::span<const std::string> tags) const;

private:
    struct Entry {
        std::string path;
        std::function<bool(std::string_view path, std::span<const std::string> tags)> takes;
    };
    std::vector<Entry> entries_;
};

/// Paths start at the source root.
struct CompiledClip {
    std::string path;
    Bytes caf;
    /// Empty for a clip that stays loose.
    std::string database;
};

/// False for a clip with a scale track, which the caller may leave loose instead.
bool fits_in_database(ByteView caf);

/// A .dba of all the clips, in the order of their paths, with equal tracks stored once. The format has no place for
/// scale, so a clip with a scale track is an Error that names it.
Bytes write_database(std::span<const CompiledClip> clips, bool big_endian);

/// Animations.img: a header for each clip, in the order of their paths.
Bytes write_animation_index(std::span<const CompiledClip> clips, bool big_endian);

} // namespace smelt::cryengine
