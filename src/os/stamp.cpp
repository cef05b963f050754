#include "os/stamp.hpp"

#include "base/paths.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <chrono>

namespace smelt::os {
namespace {

using namespace std::chrono_literals;

/// Linux dates files by its timer tick, at worst 10 ms; FAT keeps even seconds.
constexpr std::chrono::nanoseconds fine_resolution = 20ms;
constexpr std::chrono::nanoseconds coarse_resolution = 2s + fine_resolution;
constexpr std::int64_t second_ns = 1'000'000'000;

std::optional<FileStamp> stamp_at(int folder, const char* path) {
    struct stat status;
    if (fstatat(folder, path, &status, 0) != 0 || S_ISDIR(status.st_mode)) return std::nullopt;
    return FileStamp::from(status);
}

} // namespace

FileStamp FileStamp::from(const struct stat& status) {
    const auto nanoseconds = [](const timespec& time) {
        // Unsigned, so that a date centuries away wraps harmlessly.
        return static_cast<std::int64_t>(static_cast<std::uint64_t>(time.tv_sec) * second_ns + time.tv_nsec);
    };
    return {static_cast<std::uint64_t>(status.st_size), status.st_ino, nanoseconds(status.st_mtim),
            nanoseconds(status.st_ctim)};
}

FileStamp FileStamp::if_settled() const {
    const std::int64_t now = std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
    const auto is_recent = [&](std::int64_t time) {
        return time > now - (time % second_ns == 0 ? coarse_resolution : fine_resolution).count();
    };
    // A modification time far ahead was set by hand, and any write would replace it.
    const bool just_modified = is_recent(modified_ns) && modified_ns < now + coarse_resolution.count();
    return is_recent(changed_ns) || just_modified ? FileStamp{} : *this;
}

std::optional<FileStamp> stamp_of(const std::string& path) {
    return stamp_at(AT_FDCWD, path.c_str());
}

std::optional<FileStamp> StampCursor::stamp_of(const std::string& path) {
    const std::string_view folder = folder_of(path);
    if (!folder_ || folder != folder_path_) {
        folder_path_ = folder;
        folder_ = Descriptor(open(join_path(join_path(root_, folder), ".").c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
        if (!folder_) return std::nullopt;
    }
    return stamp_at(folder_.number(), path.c_str() + path.size() - file_name_of(path).size());
}

} // namespace smelt::os
