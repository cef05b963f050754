#include "os/file_clock.hpp"

#include "os/stamp.hpp"

#include <sys/stat.h>

#include <ctime>

namespace smelt::os {

constexpr std::int64_t second_ns = 1'000'000'000;

std::int64_t file_clock_ns() {
    timespec now{};
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return now.tv_sec * second_ns + now.tv_nsec;
}

bool changed_since(const std::string& path, std::int64_t time_ns) {
    struct stat status;
    if (stat(path.c_str(), &status) != 0) return false;
    const std::int64_t changed_ns = FileStamp::from(status).changed_ns;
    const bool has_coarse_times = changed_ns % second_ns == 0; // FAT keeps even seconds.
    return changed_ns + (has_coarse_times ? 2 * second_ns : 0) >= time_ns;
}

} // namespace smelt::os
