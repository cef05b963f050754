#pragma once

// The contents of a chunk, in either byte order. Each number is swapped by itself.

#include "base/byte_io.hpp"

#include <array>
#include <ranges>
#include <string>

namespace smelt::cryengine {

template <typename T>
concept Number = std::is_arithmetic_v<T>;

/// Reverses each run of `width` bytes.
inline void swap_words(std::span<std::uint8_t> bytes, std::size_t width) {
    for (std::size_t i = 0; i + width <= bytes.size(); i += width) std::ranges::reverse(bytes.subspan(i, width));
}

class FieldWriter {
public:
    explicit FieldWriter(bool big_endian) : big_endian_(big_endian) {}

    /// Each value as a `T`. A list stands for its items.
    template <Number T>
    FieldWriter& put(const auto&... values) {
        (put_one<T>(values), ...);
        return *this;
    }

    /// From little-endian words.
    FieldWriter& words(ByteView bytes, std::size_t width) {
        append(bytes_, bytes);
        if (big_endian_) swap_words(std::span(bytes_).last(bytes.size()), width);
        return *this;
    }

    FieldWriter& zeros(std::size_t count) {
        bytes_.resize(bytes_.size() + count);
        return *this;
    }

    FieldWriter& align() { return zeros((4 - bytes_.size() % 4) % 4); }

    /// Ended by a NUL.
    FieldWriter& text(std::string_view value) { return words(as_bytes(value), 1).zeros(1); }

    /// Throws Error if it doesn't fit, since a shortened name would refer to something else.
    FieldWriter& text(std::string_view value, std::size_t size) {
        if (value.size() >= size)
            throw Error("the name '" + std::string(value) + "' is longer than " + std::to_string(size - 1) + " bytes");
        return words(as_bytes(value), 1).zeros(size - value.size());
    }

    const Bytes& bytes() const { return bytes_; }

private:
    template <typename T, typename Given>
    void put_one(const Given& value) {
        if constexpr (std::ranges::range<Given>) {
            for (const auto& item : value) put_one<T>(item);
        } else {
            words(std::bit_cast<std::array<std::uint8_t, sizeof(T)>>(static_cast<T>(value)), sizeof(T));
        }
    }

    bool big_endian_;
    Bytes bytes_;
};

/// Going past the end throws Error.
class FieldReader {
public:
    FieldReader(ByteView bytes, bool big_endian) : bytes_(bytes), big_endian_(big_endian) {}

    ByteView take(std::uint64_t count) {
        if (count > remaining()) throw Error("a chunk is shorter than its contents");
        position_ += count;
        return bytes_.subspan(position_ - count, count);
    }

    template <Number T>
    T get() {
        std::array<std::uint8_t, sizeof(T)> word{};
        std::ranges::copy(take(sizeof(T)), word.begin());
        if (big_endian_) std::ranges::reverse(word);
        return std::bit_cast<T>(word);
    }

    template <Number T, std::size_t Count>
    std::array<T, Count> get() {
        std::array<T, Count> values{};
        for (T& value : values) value = get<T>();
        return values;
    }

    /// As little-endian words.
    Bytes words(std::uint64_t size, std::size_t width) {
        const ByteView view = take(size);
        Bytes bytes(view.begin(), view.end());
        if (big_endian_) swap_words(bytes, width);
        return bytes;
    }

    /// Up to the first NUL in a field of this size.
    std::string text(std::uint64_t size) {
        const std::string_view field = as_text(take(size));
        return std::string(field.substr(0, field.find('\0')));
    }

    /// Up to the next NUL.
    std::string text() { return text(std::min(as_text(bytes_.subspan(position_)).find('\0'), remaining()) + 1); }

    void align() { take((4 - position_ % 4) % 4); }
    std::size_t remaining() const { return bytes_.size() - position_; }

private:
    ByteView bytes_;
    bool big_endian_;
    std::size_t position_ = 0;
};

} // namespace smelt::cryengine
