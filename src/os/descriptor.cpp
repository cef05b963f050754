#include "os/descriptor.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <system_error>

namespace smelt::os {

Descriptor::~Descriptor() {
    if (number_ >= 0) close(number_);
}

void throw_system_error(std::string_view action, std::string_view subject) {
    const std::string reason = fold_case(std::generic_category().message(errno));
    throw Error(fmt::format("can't {} '{}': {}", action, subject, reason));
}

bool path_was_absent() {
    return errno == ENOENT || errno == ENOTDIR;
}

} // namespace smelt::os
