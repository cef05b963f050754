#pragma once

// Writing and reading the files of smelt_formats.h: a root struct, then the arrays and texts that it points to.

#include "base/byte_io.hpp"

#include <smelt_formats.h>

#include <ranges>

namespace smelt::flat {

class Writer {
public:
    /// Leaves room for the root struct.
    explicit Writer(std::size_t root_size) : bytes_(root_size) {}

    /// Throws Error once the file would pass 4 GiB.
    template <std::ranges::contiguous_range Items>
    SmeltRange add(const Items& items, std::size_t alignment = alignof(std::ranges::range_value_t<Items>)) {
        const std::span all(items);
        return {place({reinterpret_cast<const std::uint8_t*>(all.data()), all.size_bytes()}, alignment),
                static_cast<std::uint32_t>(all.size())};
    }

    SmeltText add_text(std::string_view text);

    /// Fills in the root's header.
    template <typename Root>
    Bytes finish(Root root, std::string_view magic, std::uint32_t version) {
        root.header = header(magic, version);
        std::memcpy(bytes_.data(), &root, sizeof root);
        return std::move(bytes_);
    }

private:
    std::uint32_t place(ByteView bytes, std::size_t alignment);
    SmeltHeader header(std::string_view magic, std::uint32_t version) const;

    Bytes bytes_;
};

inline bool has_magic(ByteView file, std::string_view magic) {
    return as_text(file).starts_with(magic);
}

/// Copies out of an untrusted file. Whatever lies outside it throws Error.
class Reader {
public:
    /// Throws Error unless the header is whole, and of this magic and version.
    Reader(ByteView file, std::string_view magic, std::uint32_t version);

    template <typename Root>
    Root root() const {
        return ByteReader(file_).read<Root>();
    }

    template <typename T>
    std::vector<T> items(SmeltRange range) const {
        const ByteView bytes = view(range, sizeof(T));
        std::vector<T> all(range.count);
        std::ranges::copy(bytes, reinterpret_cast<std::uint8_t*>(all.data()));
        return all;
    }

    ByteView view(SmeltRange range, std::size_t item_size = 1) const;
    std::string text(SmeltText range) const { return std::string(as_text(view(range))); }

private:
    ByteView file_;
};

} // namespace smelt::flat
