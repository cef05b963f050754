#pragma once

// The compact form in which values reach workers, the cache and the state. Equal values give equal bytes.
// A struct takes part by listing its members: static auto fields(auto& self, auto& visit) { return visit(self.a); }

#include "base/byte_io.hpp"

#include <array>
#include <map>
#include <optional>
#include <string>
#include <variant>

namespace smelt {

/// Numbers and arrays of them, which a list holds just as they are written.
template <typename T>
constexpr bool is_plain_numbers = std::is_arithmetic_v<T>;
template <typename T, std::size_t Size>
constexpr bool is_plain_numbers<std::array<T, Size>> = std::is_arithmetic_v<T>;

class Serializer {
public:
    Bytes bytes;

    void operator()(const auto&... values) { (put(values), ...); }

private:
    void put_size(std::uint64_t size) {
        for (; size >= 0x80; size >>= 7) bytes.push_back(static_cast<std::uint8_t>(size | 0x80));
        bytes.push_back(static_cast<std::uint8_t>(size));
    }

    template <typename T>
    void put(const T& value) {
        if constexpr (std::is_enum_v<T>) {
            put_size(static_cast<std::uint64_t>(value));
        } else if constexpr (std::is_arithmetic_v<T>) {
            append_value(bytes, value);
        } else {
            T::fields(value, *this);
        }
    }

    template <std::size_t Size>
    void put(const std::array<std::uint8_t, Size>& array) {
        append(bytes, array);
    }

    template <typename T, std::size_t Size>
    void put(const std::array<T, Size>& array) {
        for (const T& item : array) put(item);
    }

    void put(const std::string& text) {
        put_size(text.size());
        append(bytes, as_bytes(text));
    }

    template <typename T>
    void put(const std::vector<T>& list) {
        put_size(list.size());
        if constexpr (is_plain_numbers<T>) {
            append(bytes, {reinterpret_cast<const std::uint8_t*>(list.data()), list.size() * sizeof(T)});
        } else {
            for (const T& item : list) put(item);
        }
    }

    template <typename Key, typename T, typename Order>
    void put(const std::map<Key, T, Order>& map) {
        put_size(map.size());
        for (const auto& [key, item] : map) (*this)(key, item);
    }

    template <typename T>
    void put(const std::optional<T>& optional) {
        put(optional.has_value());
        if (optional) put(*optional);
    }

    template <typename... Types>
    void put(const std::variant<Types...>& variant) {
        put_size(variant.index());
        std::visit(*this, variant);
    }
};

/// Throws Error on damaged bytes, and allocates no more items than there are bytes.
class Deserializer {
public:
    explicit Deserializer(ByteView bytes) : reader_(bytes) {}

    void operator()(auto&... values) { (get(values), ...); }

private:
    std::uint64_t get_size(std::uint64_t limit) {
        std::uint64_t size = 0;
        for (int shift = 0; shift < 64; shift += 7) {
            const auto byte = reader_.read<std::uint8_t>();
            size |= std::uint64_t{byte & 0x7fU} << shift;
            if (byte < 0x80 && size <= limit) return size;
        }
        throw Error("the data is damaged");
    }

    template <typename T>
    void get(T& value) {
        if constexpr (std::is_enum_v<T> || std::is_same_v<T, bool>) {
            value = static_cast<T>(get_size(0x7f));
        } else if constexpr (std::is_arithmetic_v<T>) {
            value = reader_.read<T>();
        } else {
            T::fields(value, *this);
        }
    }

    template <std::size_t Size>
    void get(std::array<std::uint8_t, Size>& array) {
        array = reader_.read<std::array<std::uint8_t, Size>>();
    }

    template <typename T, std::size_t Size>
    void get(std::array<T, Size>& array) {
        for (T& item : array) get(item);
    }

    void get(std::string& text) { text = as_text(reader_.take(get_size(reader_.remaining()))); }

    template <typename T>
    void get(std::vector<T>& list) {
        list.resize(get_size(reader_.remaining()));
        if constexpr (is_plain_numbers<T>) {
            std::ranges::copy(reader_.take(list.size() * sizeof(T)), reinterpret_cast<std::uint8_t*>(list.data()));
        } else {
            for (T& item : list) get(item);
        }
    }

    template <typename Key, typename T, typename Order>
    void get(std::map<Key, T, Order>& map) {
        map.clear();
        for (auto count = get_size(reader_.remaining()); count > 0; --count) {
            Key key;
            get(key);
            get(map[key]);
        }
    }

    template <typename T>
    void get(std::optional<T>& optional) {
        optional.reset();
        if (get_size(1) == 1) get(optional.emplace());
    }

    template <typename... Types>
    void get(std::variant<Types...>& variant) {
        const std::uint64_t wanted = get_size(sizeof...(Types) - 1);
        std::uint64_t index = 0;
        ((index++ == wanted ? get(variant.template emplace<Types>()) : void()), ...);
    }

    ByteReader reader_;
};

Bytes serialize(const auto&... values) {
    Serializer serializer;
    serializer(values...);
    return std::move(serializer.bytes);
}

template <typename T>
T deserialize(ByteView bytes) {
    T value{};
    Deserializer{bytes}(value);
    return value;
}

} // namespace smelt
