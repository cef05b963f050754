#include "pack_file.hpp"

#include <cstring>

namespace smelt::runtime {

PackFile::~PackFile() {
    if (file_) reader_.close(reader_.user, file_);
}

SmeltStatus PackFile::open(const char* path) {
    const SmeltStatus status = mapping_.map(path);
    return status.code ? status : open(mapping_.data(), mapping_.size());
}

SmeltStatus PackFile::open(const char* path, const SmeltFileReader& reader) {
    reader_ = reader;
    file_ = reader.open(reader.user, path, &size_);
    return file_ ? ok : SmeltStatus{SMELT_NOT_FOUND, "the file can't be opened"};
}

SmeltStatus PackFile::open(int descriptor, std::uint64_t offset, std::uint64_t size) {
    const SmeltStatus status = mapping_.map(descriptor, offset, size);
    return status.code ? status : open(mapping_.data(), mapping_.size());
}

SmeltStatus PackFile::open(const void* bytes, std::size_t size) {
    bytes_ = static_cast<const std::uint8_t*>(bytes);
    size_ = size;
    return ok;
}

SmeltStatus PackFile::read(std::uint64_t offset, void* buffer, std::size_t size) const {
    if (!holds(offset, size)) return truncated;
    if (file_) return reader_.read(reader_.user, file_, offset, buffer, size) ? ok : cant_read;
    std::memcpy(buffer, bytes_ + offset, size);
    return ok;
}

SmeltStatus PackFile::fetch(std::uint64_t offset, std::uint64_t size, Memory& spare, const std::uint8_t*& range) const {
    if (!holds(offset, size)) return truncated;
    if (!file_) return range = bytes_ + offset, ok;
    const SmeltStatus status = spare.allocate(size);
    range = spare.data();
    return status.code ? status : read(offset, spare.data(), spare.size());
}

} // namespace smelt::runtime
