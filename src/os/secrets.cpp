#include "os/secrets.hpp"

#include "os/descriptor.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>

namespace smelt::os {

void write_private_file(const std::string& path, ByteView bytes) {
    const std::string staged = path + ".new";
    unlink(staged.c_str());
    const Descriptor file(open(staged.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR));
    const bool is_written = file && std::cmp_equal(write(file.number(), bytes.data(), bytes.size()), bytes.size());
    if (!is_written || std::rename(staged.c_str(), path.c_str()) != 0) throw_system_error("write", path);
}

bool is_private(const std::string& path) {
    struct stat status{};
    return stat(path.c_str(), &status) == 0 && status.st_uid == geteuid() &&
           (status.st_mode & (S_IRWXG | S_IRWXO)) == 0;
}

bool is_locked(const std::string& path) {
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    return file && flock(file.number(), LOCK_SH | LOCK_NB) != 0;
}

} // namespace smelt::os
