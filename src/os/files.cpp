#include "os/files.hpp"

#include "base/error.hpp"
#include "base/paths.hpp"
#include "os/folders.hpp"
#include "os/memory.hpp"
#include "os/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <random>

namespace smelt::os {
namespace {

Descriptor open_for_reading(const std::string& path) {
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    return Descriptor(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
}

Descriptor create(const std::string& path, int flags) {
    const auto attempt = [&] { return Descriptor(open(path.c_str(), flags | O_WRONLY | O_CREAT | O_CLOEXEC, 0666)); };
    if (Descriptor file = attempt()) return file;
    make_folders(std::string(folder_of(path)));
    if (Descriptor file = attempt()) return file;
    throw_system_error("write", path);
}

void write_all(const Descriptor& file, ByteView bytes, const std::string& path) {
    while (!bytes.empty()) {
        const auto count = write(file.number(), bytes.data(), bytes.size());
        if (count < 0) throw_system_error("write", path);
        bytes = bytes.subspan(count);
    }
}

struct stat status_of(const Descriptor& file, const std::string& path) {
    struct stat status;
    if (fstat(file.number(), &status) != 0) throw_system_error("examine", path);
    return status;
}

/// Random, since machines that share a folder can share process numbers too.
std::string temporary_name() {
    static std::atomic<std::uint64_t> next = std::uint64_t{std::random_device()()} << 32;
    return fmt::format(".smelt-{:016x}.tmp", next++);
}

/// Dates a file one tick before it was written. Any later write then gives it another time, however soon that comes,
/// so its stamp can be trusted at once.
FileStamp backdate(const Descriptor& file, const std::string& path) {
    timespec time = status_of(file, path).st_mtim;
    time = time.tv_nsec > 0 ? timespec{time.tv_sec, time.tv_nsec - 1} : timespec{time.tv_sec - 1, 999'999'999};
    const std::array times{timespec{0, UTIME_OMIT}, time};
    return futimens(file.number(), times.data()) == 0 ? FileStamp::from(status_of(file, path)) : FileStamp{};
}

} // namespace

InputFile::InputFile(const std::string& path) : InputFile(path, open_for_reading(path)) {}

InputFile::InputFile(std::string path, Descriptor descriptor)
    : path_(std::move(path)), descriptor_(std::move(descriptor)) {
    if (!descriptor_) throw_system_error("read", path_);
    const struct stat status = status_of(descriptor_, path_);
    if (!S_ISREG(status.st_mode)) {
        throw Error(fmt::format("can't read '{}': it is {}", path_,
                                S_ISDIR(status.st_mode) ? "a folder" : "not a regular file"));
    }
    size_ = status.st_size;
    stamp_ = FileStamp::from(status).if_settled();
}

std::optional<InputFile> InputFile::if_present(const std::string& path) {
    Descriptor descriptor = open_for_reading(path);
    if (!descriptor && path_was_absent()) return std::nullopt;
    return InputFile(path, std::move(descriptor));
}

Bytes InputFile::read_at(std::uint64_t offset, std::size_t size) const {
    Bytes bytes = make_buffer(std::min<std::uint64_t>(size, size_ - std::min(size_, offset)));
    for (std::size_t done = 0; done < bytes.size();) {
        const auto count = pread(descriptor_.number(), &bytes[done], bytes.size() - done, offset + done);
        if (count < 0) throw_system_error("read", path_);
        if (count == 0) bytes.resize(done);
        done += count;
    }
    return bytes;
}

StagedFile::StagedFile(const std::string& folder, ByteView bytes) : path_(join_path(folder, temporary_name())) {
    Descriptor file = create(path_, O_EXCL);
    try {
        write_all(file, bytes, path_);
        stamp_ = backdate(file, path_);
        if (close(file.release()) != 0) throw_system_error("write", path_);
    } catch (const Error&) {
        unlink(path_.c_str());
        throw;
    }
}

StagedFile::~StagedFile() {
    if (!path_.empty()) unlink(path_.c_str());
}

FileStamp StagedFile::commit(const std::string& path) {
    if (rename(path_.c_str(), path.c_str()) != 0) {
        make_folders(std::string(folder_of(path)));
        if (rename(path_.c_str(), path.c_str()) != 0) throw_system_error("write", path);
    }
    path_.clear();
    // Renaming moved the change time. If anything else differs, somebody has written to the file already.
    const FileStamp renamed = stamp_of(path).value_or(FileStamp{});
    stamp_.changed_ns = renamed.changed_ns;
    return renamed == stamp_ ? renamed : FileStamp{};
}

OutputFile::OutputFile(std::string path)
    : path_(std::move(path)), temporary_path_(join_path(folder_of(path_), temporary_name())),
      descriptor_(create(temporary_path_, O_EXCL)) {}

OutputFile::~OutputFile() {
    if (!temporary_path_.empty()) unlink(temporary_path_.c_str());
}

void OutputFile::append(ByteView bytes) {
    constexpr std::size_t most_pending = 1 << 20;
    size_ += bytes.size();
    if (pending_.size() + bytes.size() > most_pending) flush();
    if (bytes.size() > most_pending) return write_all(descriptor_, bytes, path_);
    pending_.insert(pending_.end(), bytes.begin(), bytes.end());
}

void OutputFile::flush() {
    write_all(descriptor_, pending_, path_);
    pending_.clear();
}

void OutputFile::commit(ByteView start) {
    flush();
    if (lseek(descriptor_.number(), 0, SEEK_SET) != 0) throw_system_error("write", path_);
    write_all(descriptor_, start, path_);
    if (close(descriptor_.release()) != 0 || rename(temporary_path_.c_str(), path_.c_str()) != 0)
        throw_system_error("write", path_);
    temporary_path_.clear();
}

void write_file(const std::string& path, ByteView bytes) {
    StagedFile(std::string(folder_of(path)), bytes).commit(path);
}

void append_to_file(const std::string& path, ByteView bytes) {
    write_all(create(path, O_APPEND), bytes, path);
}

bool touch(const std::string& path) {
    return utimensat(AT_FDCWD, path.c_str(), nullptr, 0) == 0 || (!path_was_absent() && stamp_of(path));
}

bool remove_file(const std::string& path) {
    if (unlink(path.c_str()) == 0) return true;
    if (path_was_absent() || errno == EISDIR) return false;
    throw_system_error("remove", path);
}

FileLock::FileLock(const std::string& path, const std::function<void()>& before_waiting)
    : descriptor_(create(path, 0)) {
    if (flock(descriptor_.number(), LOCK_EX | LOCK_NB) == 0) return;
    if (errno == EWOULDBLOCK) before_waiting();
    if (flock(descriptor_.number(), LOCK_EX) != 0) throw_system_error("lock", path);
}

} // namespace smelt::os
