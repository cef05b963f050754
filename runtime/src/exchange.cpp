#include "exchange.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace smelt::runtime {

Line& Line::add(const char* text, std::size_t size) {
    size = std::min(size, sizeof text_ - 1 - size_);
    std::memcpy(text_ + size_, text, size);
    text_[size_ += size] = 0;
    return *this;
}

Line& Line::add(const char* text) {
    return add(text, std::strlen(text));
}

Line& Line::add(std::uint64_t number) {
    if (number >= 10) add(number / 10);
    return add(&"0123456789"[number % 10], 1);
}

Line& Line::add_escaped(const char* text) {
    for (; *text != 0; ++text) {
        const auto c = static_cast<unsigned char>(*text);
        const bool is_plain = (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
        const char escaped[]{'%', "0123456789ABCDEF"[c / 16], "0123456789ABCDEF"[c % 16]};
        is_plain ? add(text, 1) : add(escaped, sizeof escaped);
    }
    return *this;
}

void Exchange::start(std::uint16_t port, const char* token, const Line& request) {
    head_.clear();
    head_.add(request.text())
        .add(" HTTP/1.1\r\nHost: 127.0.0.1:")
        .add(port)
        .add("\r\nAuthorization: Bearer ")
        .add(token);
    head_.add("\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
    is_started_ = true;
    is_sent_ = false;
    sent_ = received_ = 0;
    status_ = 0;
    connection_.connect(port);
}

Exchange::State Exchange::advance() {
    if (!is_started_) return State::Idle;
    const State state = connection_.is_open() ? step() : State::Failed;
    if (state != State::Waiting) connection_.close(), is_started_ = false;
    return state;
}

Exchange::State Exchange::step() {
    while (!is_sent_) {
        const std::ptrdiff_t count = connection_.send(head_.text() + sent_, head_.size() - sent_);
        if (count <= 0) return count == 0 ? State::Waiting : State::Failed;
        is_sent_ = (sent_ += static_cast<std::size_t>(count)) == head_.size();
        if (is_sent_) head_.clear();
    }
    while (status_ == 0) {
        constexpr std::size_t longest_head = 2048;
        char some[1024];
        const std::ptrdiff_t count = connection_.receive(some, sizeof some);
        if (count <= 0) return count == 0 ? State::Waiting : State::Failed;
        const char* end = std::strstr(head_.add(some, static_cast<std::size_t>(count)).text(), "\r\n\r\n");
        if (end ? !take_head(end + 4) : head_.size() > longest_head) return State::Failed;
    }
    while (received_ < body_.size()) {
        const std::ptrdiff_t count = connection_.receive(body_.data() + received_, body_.size() - received_);
        if (count <= 0) return count == 0 ? State::Waiting : State::Failed;
        received_ += static_cast<std::size_t>(count);
    }
    return State::Answered;
}

bool Exchange::take_head(const char* end) {
    constexpr char version[] = "HTTP/1.1 ", length_key[] = "\r\nContent-Length: ";
    const char* length = std::strstr(head_.text(), length_key);
    if (std::strncmp(head_.text(), version, sizeof version - 1) != 0 || !length || length > end) return false;
    if (body_.allocate(std::strtoull(length + sizeof length_key - 1, nullptr, 10)).code) return false;
    received_ = std::min(static_cast<std::size_t>(head_.text() + head_.size() - end), body_.size());
    std::memcpy(body_.data(), end, received_);
    status_ = static_cast<int>(std::strtol(head_.text() + sizeof version - 1, nullptr, 10));
    return status_ != 0;
}

} // namespace smelt::runtime
