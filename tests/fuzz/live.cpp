// The linker takes this connection, which opens no socket, in place of the runtime's own.

#include "base/error.hpp"
#include "fuzz/targets.hpp"
#include "runtime/src/loopback.hpp"

#include <smelt.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace {

smelt::ByteView canned_answer;

void* allocate(void*, std::size_t size) {
    constexpr std::size_t most_memory = 1 << 26;
    return size <= most_memory ? std::malloc(size) : nullptr;
}

void release(void*, void* memory, std::size_t) {
    std::free(memory);
}

} // namespace

namespace smelt::runtime {

// `socket_` counts the bytes received.
bool Loopback::connect(std::uint16_t) {
    socket_ = 0;
    return true;
}

void Loopback::close() {
    socket_ = -1;
}

std::ptrdiff_t Loopback::send(const void*, std::size_t size) {
    return is_open() ? static_cast<std::ptrdiff_t>(size) : -1;
}

std::ptrdiff_t Loopback::receive(void* bytes, std::size_t size) {
    const ByteView rest = canned_answer.subspan(socket_);
    if (rest.empty()) return -1;
    const auto count = static_cast<std::ptrdiff_t>(std::min(size, rest.size()));
    std::memcpy(bytes, rest.data(), count);
    socket_ += count;
    return count;
}

std::uint64_t steady_milliseconds() {
    return 0;
}

} // namespace smelt::runtime

void smelt::fuzz::read_live_answer(ByteView answer) {
    canned_answer = answer;
    const SmeltAllocator allocator{allocate, release, nullptr};
    const SmeltLiveOptions options{.port = 1, .token = "token", .fetch = 1};
    SmeltStore* store = nullptr;
    SmeltLive* live = nullptr;
    smelt_store_create(&store, &allocator, nullptr);
    smelt_live_create(&live, store, &options);
    bool has_loaded = false;
    for (int frame = 0; frame < 4; ++frame) {
        const char* name = smelt_live_poll(live);
        SmeltBlob blob{};
        has_loaded |= name && smelt_load(store, name, &blob).code == SMELT_OK;
        smelt_release(store, &blob);
    }
    smelt_live_destroy(live);
    smelt_store_destroy(store);
    if (!has_loaded) throw Error("nothing came");
}
