#pragma once

#include "model/fbx/record.hpp"

namespace smelt::model::fbx {

/// Real files nest about eight deep.
constexpr int deepest_record = 64;

struct Container {
    /// The first stands for the file. They point into its bytes.
    std::vector<Record> records;
    /// Such as 7400; zero if the file doesn't say.
    std::int64_t version = 0;
};

bool is_binary(ByteView file);
bool is_text(ByteView file);

/// These check the whole tree's shape, and throw Error if it is broken or cut short.
Container parse_binary(ByteView file);
Container parse_text(ByteView file);

Value take_binary_value(Values& values);
Value take_text_value(Values& values);

/// The bytes of one item of a binary array; zero for an unknown type letter.
std::size_t element_size(char type);

/// Fills `out`, which has room for exactly its items, with a binary array in this machine's byte order.
void unpack_array(const Record& record, const Value& array, std::span<std::uint8_t> out);

} // namespace smelt::model::fbx
