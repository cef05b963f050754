#pragma once

#include "os/descriptor.hpp"

#include <cstdint>
#include <optional>

struct stat; // NOLINT(readability-identifier-naming)

namespace smelt::os {

/// What the file system says of a file without its being read. An equal stamp saves hashing the file again;
/// a different one proves nothing. The default stamp equals no file's.
struct FileStamp {
    std::uint64_t size = 0;
    std::uint64_t inode = 0;
    std::int64_t modified_ns = 0;
    /// Unlike the modification time, no program can set this one back.
    std::int64_t changed_ns = 0;

    static FileStamp from(const struct stat& status);

    /// This stamp, or the default one if the file changed so recently that a second change could leave the same
    /// times. Ask before reading the bytes that the stamp is to vouch for.
    FileStamp if_settled() const;

    bool operator==(const FileStamp&) const = default;
    static auto fields(auto& self, auto& visit) {
        return visit(self.size, self.inode, self.modified_ns, self.changed_ns);
    }
};

/// Nothing if no file can be seen there.
std::optional<FileStamp> stamp_of(const std::string& path);

/// Stamps many files below one root. It keeps the last file's folder open, which spares the kernel most of each
/// path's walk when neighbours come in a row.
class StampCursor {
public:
    explicit StampCursor(std::string root) : root_(std::move(root)) {}

    const std::string& root() const { return root_; }
    std::optional<FileStamp> stamp_of(const std::string& path);

private:
    std::string root_;
    std::string folder_path_;
    Descriptor folder_;
};

} // namespace smelt::os
