#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace smelt::os {

/// Owns an open file, folder or socket.
class Descriptor {
public:
    Descriptor() = default;
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor();

    explicit operator bool() const { return number_ >= 0; }
    int number() const { return number_; }
    int release() { return std::exchange(number_, -1); }

private:
    int number_ = -1;
};

/// Throws Error("can't ACTION 'SUBJECT': why"), with the reason for which the last system call failed.
[[noreturn]] void throw_system_error(std::string_view action, std::string_view subject);

/// Whether the last system call failed because nothing is at its path.
bool path_was_absent();

} // namespace smelt::os
