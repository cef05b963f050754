#include "os/environment.hpp"

#include <cstdlib>
#include <mutex>

namespace smelt::os {
namespace {

std::mutex mutex;
Variables consulted;

} // namespace

void note_consulted(const char* name) {
    const char* value = std::getenv(name);
    const std::lock_guard lock(mutex);
    consulted.try_emplace(name, value ? value : "");
}

Variables consulted_variables() {
    const std::lock_guard lock(mutex);
    return consulted;
}

void forget_consulted_variables() {
    const std::lock_guard lock(mutex);
    consulted.clear();
}

} // namespace smelt::os
