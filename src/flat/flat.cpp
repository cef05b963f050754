#include "flat/flat.hpp"

#include <fmt/core.h>

namespace smelt::flat {

std::uint32_t Writer::place(ByteView bytes, std::size_t alignment) {
    const std::size_t offset = (bytes_.size() + alignment - 1) / alignment * alignment;
    if (offset + bytes.size() >= UINT32_MAX) throw Error("the product would be larger than 4 GiB", "split the source");
    bytes_.resize(offset);
    bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
    return static_cast<std::uint32_t>(offset);
}

SmeltText Writer::add_text(std::string_view text) {
    const SmeltText range = add(text);
    bytes_.push_back(0);
    return range;
}

SmeltHeader Writer::header(std::string_view magic, std::uint32_t version) const {
    SmeltHeader made{.version = version, .size = static_cast<std::uint32_t>(bytes_.size())};
    magic.copy(made.magic, sizeof made.magic);
    return made;
}

Reader::Reader(ByteView file, std::string_view magic, std::uint32_t version) : file_(file) {
    if (!has_magic(file, magic)) throw Error(fmt::format("the file doesn't start with '{}'", magic));
    const auto header = root<SmeltHeader>();
    if (header.version != version) {
        throw Error(fmt::format("the file has version {}, and this Smelt reads version {}", header.version, version));
    }
    if (header.size > file.size()) throw Error("the file is truncated");
}

ByteView Reader::view(SmeltRange range, std::size_t item_size) const {
    const std::uint64_t size = std::uint64_t{range.count} * item_size;
    if (range.offset + size > file_.size()) throw Error("the file is damaged: a range leads outside it");
    return file_.subspan(range.offset, size);
}

} // namespace smelt::flat
