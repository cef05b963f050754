#include "os/redating.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <array>
#include <mutex>
#include <unordered_map>

namespace smelt::os {
namespace {

struct Redated {
    /// Held from before a change until it is listed, so that its event can't be asked about too early.
    std::mutex mutex;
    std::unordered_map<std::uint64_t, FileStamp> by_inode;
};

Redated& redated() {
    static Redated all;
    return all;
}

} // namespace

FileStamp redate(const std::string& path, std::int64_t seconds, const std::function<bool()>& is_intact) {
    const std::lock_guard lock(redated().mutex);
    // With the modification time alone, Linux would report a write.
    const std::array times{timespec{0, UTIME_NOW}, timespec{seconds, 0}};
    if (utimensat(AT_FDCWD, path.c_str(), times.data(), 0) != 0) throw_system_error("set the time of", path);

    // Any later write gives another time, unless the file system keeps only whole seconds.
    const auto stamp = stamp_of(path);
    if (!stamp || stamp->changed_ns % 1'000'000'000 == 0 || !is_intact()) return {};
    return redated().by_inode[stamp->inode] = *stamp;
}

bool was_only_redated(const std::string& path) {
    const std::lock_guard lock(redated().mutex);
    const auto& known = redated().by_inode;
    const auto stamp = known.empty() ? std::nullopt : stamp_of(path);
    return stamp && known.contains(stamp->inode) && known.at(stamp->inode) == *stamp;
}

} // namespace smelt::os
