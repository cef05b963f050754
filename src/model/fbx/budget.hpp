#pragma once

#include "base/error.hpp"

#include <cstdint>

namespace smelt::model::fbx {

/// Bounds what a small file can ask for by multiplying things: instances by vertices, or nodes by frames.
class Budget {
public:
    explicit Budget(std::uint64_t file_size) : left_(free_bytes + bytes_per_file_byte * file_size) {}

    /// Call it before making that many bytes of `what`, or doing as much work.
    void spend(std::uint64_t bytes, const char* what) {
        if (bytes > left_) {
            throw Error(std::string("the file asks for far more ") + what + " than a model of its size holds",
                        "export it again, or in parts");
        }
        left_ -= bytes;
    }

private:
    static constexpr std::uint64_t free_bytes = 256 << 20;
    static constexpr std::uint64_t bytes_per_file_byte = 400;

    std::uint64_t left_;
};

} // namespace smelt::model::fbx
