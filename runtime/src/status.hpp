#pragma once

#include <smelt.h>

namespace smelt::runtime {

constexpr SmeltStatus ok{SMELT_OK, ""};
constexpr SmeltStatus truncated{SMELT_TRUNCATED, "the file is truncated"};
constexpr SmeltStatus unknown_version{SMELT_UNSUPPORTED, "the file has a version that this runtime doesn't read"};
constexpr SmeltStatus not_found{SMELT_NOT_FOUND, "there is no such product"};
constexpr SmeltStatus no_memory{SMELT_NO_MEMORY, "there isn't enough memory"};
constexpr SmeltStatus cant_read{SMELT_CANT_READ, "the file can't be read"};

constexpr SmeltStatus corrupt(const char* message) {
    return {SMELT_CORRUPT, message};
}

} // namespace smelt::runtime
