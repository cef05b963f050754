#pragma once

#include "base/bytes.hpp"
#include "os/descriptor.hpp"

namespace smelt::os {

/// A file too large to hold in memory, written under a temporary name beside its own. It appears, whole, when
/// committed, and leaves no trace otherwise. Whatever fails throws Error.
class OutputFile {
public:
    explicit OutputFile(std::string path);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    void append(ByteView bytes);
    std::uint64_t size() const { return size_; }

    /// `start` replaces the first bytes.
    void commit(ByteView start = {});

private:
    void flush();

    std::string path_;
    std::string temporary_path_;
    Descriptor descriptor_;
    Bytes pending_;
    std::uint64_t size_ = 0;
};

} // namespace smelt::os
