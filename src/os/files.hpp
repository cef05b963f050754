#pragma once

// Whatever fails here throws Error, with the path and the system's reason.

#include "base/bytes.hpp"
#include "os/stamp.hpp"

namespace smelt::os {

/// A regular file, open for reading.
class InputFile {
public:
    explicit InputFile(const std::string& path);

    /// Nothing if no file is there.
    static std::optional<InputFile> if_present(const std::string& path);

    std::uint64_t size() const { return size_; }

    /// Vouches for whatever is read from here on; see FileStamp::if_settled.
    const FileStamp& stamp() const { return stamp_; }

    /// Fewer bytes come back where the file ends.
    Bytes read_at(std::uint64_t offset, std::size_t size) const;
    Bytes read_all() const { return read_at(0, size_); }

private:
    InputFile(std::string path, Descriptor descriptor);

    std::string path_;
    Descriptor descriptor_;
    std::uint64_t size_ = 0;
    FileStamp stamp_;
};

inline Bytes read_file(const std::string& path) {
    return InputFile(path).read_all();
}

/// A file written under a temporary name. It appears, whole, when committed, and leaves no trace otherwise.
class StagedFile {
public:
    /// `folder` must be on the file system of the final path. It is made if missing.
    StagedFile(const std::string& folder, ByteView bytes);
    StagedFile(StagedFile&& other) noexcept : path_(std::exchange(other.path_, {})), stamp_(other.stamp_) {}
    StagedFile& operator=(StagedFile&&) = delete;
    ~StagedFile();

    /// Makes missing folders and replaces any file at `path`. Returns a stamp that vouches for the bytes.
    FileStamp commit(const std::string& path);

private:
    std::string path_;
    FileStamp stamp_;
};

/// Readers see the old file or the new one, never a part.
void write_file(const std::string& path, ByteView bytes);

/// Makes the file if it is missing.
void append_to_file(const std::string& path, ByteView bytes);

/// Dates a file now, if that is allowed. Returns whether it is there.
bool touch(const std::string& path);

/// Returns whether a file was there.
bool remove_file(const std::string& path);

/// Keeps other processes from locking the same file for as long as it lives, and no longer than this process does.
class FileLock {
public:
    /// If another process has the lock, calls `before_waiting` and waits.
    FileLock(const std::string& path, const std::function<void()>& before_waiting);

private:
    Descriptor descriptor_;
};

} // namespace smelt::os
