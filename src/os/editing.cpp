#include "os/editing.hpp"

#include "base/paths.hpp"
#include "os/descriptor.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>

namespace smelt::os {

void move_file(const std::string& from, const std::string& to) {
    make_folders(std::string(folder_of(to)));
    if (std::rename(from.c_str(), to.c_str()) != 0) throw_system_error("move", from);
}

void replace_contents(const std::string& path, ByteView bytes) {
    const std::string real = real_path(path),
                      staged = join_path(folder_of(real), ".smelt-" + std::to_string(getpid()) + ".new");
    write_file(staged, bytes);
    const Descriptor file(open(staged.c_str(), O_RDONLY | O_CLOEXEC));
    struct stat status;
    // Some file systems have no permissions to keep.
    if (file && stat(real.c_str(), &status) == 0) fchmod(file.number(), status.st_mode);
    if (file && fsync(file.number()) == 0 && std::rename(staged.c_str(), real.c_str()) == 0) return;
    const int failure = errno;
    unlink(staged.c_str());
    errno = failure;
    throw_system_error("write", path);
}

bool can_write_in(const std::string& folder) {
    return access(folder.c_str(), W_OK) == 0;
}

bool is_read_only(const std::string& path) {
    struct stat status;
    return stat(path.c_str(), &status) == 0 && (status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0;
}

bool has_several_names(const std::string& path) {
    struct stat status{};
    return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) && status.st_nlink > 1;
}

std::optional<std::string> ask_user(const std::string& question) {
    if (!isatty(STDIN_FILENO) || !isatty(STDERR_FILENO)) return std::nullopt;
    std::fputs(question.c_str(), stderr);
    std::string line;
    for (int c = std::getchar(); c != '\n'; c = std::getchar()) {
        if (c == EOF) return std::nullopt;
        line += static_cast<char>(c);
    }
    return line;
}

} // namespace smelt::os
