#pragma once

#include <smelt.h>

namespace smelt::runtime {

constexpr SmeltStatus ok{SMELT_OK, ""};

constexpr SmeltStatus corrupt(const char* message) {
    return {SMELT_CORRUPT, message};
}

} // namespace smelt::runtime
