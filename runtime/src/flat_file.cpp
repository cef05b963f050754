#include "flat_file.hpp"

#include "load.hpp"

namespace smelt::runtime {

SmeltStatus FlatFile::open(const void* bytes, std::size_t size, const char* magic, std::uint32_t version,
                           std::size_t root_size) {
    if (size < sizeof(SmeltHeader)) return truncated;
    bytes_ = static_cast<const std::uint8_t*>(bytes);
    const auto header = load<SmeltHeader>(bytes_);
    if (std::memcmp(header.magic, magic, sizeof header.magic) != 0)
        return {SMELT_WRONG_KIND, "this is another kind of file"};
    if (header.version != version) return unknown_version;
    if (header.size > size) return truncated;
    if (header.size < root_size) return corrupt("the file's size is less than its header's");
    if (reinterpret_cast<std::uintptr_t>(bytes) % alignof(SmeltHeader) != 0)
        return {SMELT_BAD_ARGUMENT, "the file's address isn't a multiple of 4"};
    size_ = header.size;
    return ok;
}

} // namespace smelt::runtime
