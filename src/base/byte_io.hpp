#pragma once

#include "base/bytes.hpp"
#include "base/error.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <type_traits>

namespace smelt {

static_assert(std::endian::native == std::endian::little, "Smelt's formats are read and written in place");

/// Reads values in order from untrusted bytes. Going past the end throws Error.
class ByteReader {
public:
    explicit ByteReader(ByteView bytes) : bytes_(bytes) {}

    ByteView take(std::uint64_t count) {
        if (count > remaining()) throw Error("the file is truncated");
        position_ += count;
        return bytes_.subspan(position_ - count, count);
    }

    /// A little-endian number, or a struct of them.
    template <typename T>
        requires std::is_trivially_copyable_v<T>
    T read() {
        T value;
        std::memcpy(&value, take(sizeof value).data(), sizeof value);
        return value;
    }

    template <std::unsigned_integral T>
    T read_big_endian() {
        T value = 0;
        for (const std::uint8_t byte : take(sizeof value)) value = static_cast<T>(value << 8 | byte);
        return value;
    }

    void seek(std::uint64_t position) {
        position_ = 0;
        take(position);
    }

    std::size_t position() const { return position_; }
    std::size_t remaining() const { return bytes_.size() - position_; }

private:
    ByteView bytes_;
    std::size_t position_ = 0;
};

inline void append(Bytes& out, ByteView bytes) {
    out.resize(out.size() + bytes.size());
    std::copy_backward(bytes.begin(), bytes.end(), out.end());
}

/// Appends a little-endian number, or a struct of them with no padding.
template <typename T>
    requires std::is_trivially_copyable_v<T>
void append_value(Bytes& out, const T& value) {
    append(out, {reinterpret_cast<const std::uint8_t*>(&value), sizeof value});
}

} // namespace smelt
