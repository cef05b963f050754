#include "loopback.hpp"

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <winsock2.h>
#else
#include <cerrno>
#include <ctime>
#include <fcntl.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>
#endif

namespace smelt::runtime {
namespace {

constexpr std::size_t longest_transfer = 1 << 20;

#ifdef _WIN32

using Socket = SOCKET;
constexpr int without_signal = 0;

/// Winsock counts its users, so each socket is one.
std::intptr_t open_socket() {
    WSADATA data;
    if (WSAStartup(MAKEWORD(2, 2), &data) != 0) return -1;
    const SOCKET opened = socket(AF_INET, SOCK_STREAM, 0);
    u_long on = 1;
    if (opened == INVALID_SOCKET) WSACleanup();
    if (opened != INVALID_SOCKET) ioctlsocket(opened, FIONBIO, &on);
    return static_cast<std::intptr_t>(opened);
}

void close_socket(Socket socket) {
    closesocket(socket);
    WSACleanup();
}

bool must_wait() {
    return WSAGetLastError() == WSAEWOULDBLOCK || WSAGetLastError() == WSAENOTCONN;
}

#else

using Socket = int;
#ifdef MSG_NOSIGNAL
constexpr int without_signal = MSG_NOSIGNAL;
#else
constexpr int without_signal = 0;
#endif

std::intptr_t open_socket() {
    const int opened = socket(AF_INET, SOCK_STREAM, 0);
    if (opened < 0) return -1;
    fcntl(opened, F_SETFL, O_NONBLOCK);
    fcntl(opened, F_SETFD, FD_CLOEXEC);
#ifdef SO_NOSIGPIPE
    const int on = 1;
    setsockopt(opened, SOL_SOCKET, SO_NOSIGPIPE, &on, sizeof on);
#endif
    return opened;
}

void close_socket(Socket socket) {
    close(socket);
}

bool must_wait() {
    return errno == EAGAIN || errno == EINPROGRESS || errno == EINTR || errno == ENOTCONN;
}

#endif

int capped(std::size_t size) {
    return static_cast<int>(size < longest_transfer ? size : longest_transfer);
}

} // namespace

bool Loopback::connect(std::uint16_t port) {
    close();
    socket_ = open_socket();
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_port = htons(port);
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    const auto* to = reinterpret_cast<const sockaddr*>(&address);
    if (is_open() && ::connect(static_cast<Socket>(socket_), to, sizeof address) != 0 && !must_wait()) close();
    return is_open();
}

void Loopback::close() {
    if (is_open()) close_socket(static_cast<Socket>(socket_));
    socket_ = -1;
}

std::ptrdiff_t Loopback::send(const void* bytes, std::size_t size) {
    const auto count =
        ::send(static_cast<Socket>(socket_), static_cast<const char*>(bytes), capped(size), without_signal);
    return count >= 0 ? count : must_wait() ? 0 : -1;
}

std::ptrdiff_t Loopback::receive(void* bytes, std::size_t size) {
    const auto count = recv(static_cast<Socket>(socket_), static_cast<char*>(bytes), capped(size), 0);
    return count > 0 ? count : count < 0 && must_wait() ? 0 : -1;
}

std::uint64_t steady_milliseconds() {
#ifdef _WIN32
    return GetTickCount64();
#else
    timespec now{};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return static_cast<std::uint64_t>(now.tv_sec) * 1000 + static_cast<std::uint64_t>(now.tv_nsec) / 1000000;
#endif
}

} // namespace smelt::runtime
