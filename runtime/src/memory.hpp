#pragma once

#include "status.hpp"

#include <cstdint>
#include <new>
#include <utility>

namespace smelt::runtime {

SmeltAllocator default_allocator();

/// Owns bytes from the game's allocator.
class Memory {
public:
    explicit Memory(const SmeltAllocator& allocator) : allocator_(allocator) {}
    Memory(const Memory&) = delete;
    Memory& operator=(const Memory&) = delete;
    ~Memory() { clear(); }

    /// What it held is lost.
    SmeltStatus allocate(std::uint64_t size);
    void clear();

    std::uint8_t* data() const { return data_; }
    std::size_t size() const { return size_; }

    /// For `release_blob` to free.
    SmeltBlob give_away() { return {data_, std::exchange(size_, 0), std::exchange(data_, nullptr)}; }
    void swap(Memory& other) noexcept { std::swap(data_, other.data_), std::swap(size_, other.size_); }

private:
    SmeltAllocator allocator_;
    std::uint8_t* data_ = nullptr;
    std::size_t size_ = 0;
};

void release_blob(const SmeltAllocator& allocator, SmeltBlob& blob);

/// Null if there is no memory.
template <typename T, typename... Arguments>
T* create(const SmeltAllocator& allocator, Arguments&&... arguments) {
    void* memory = allocator.allocate(allocator.user, sizeof(T));
    return memory ? new (memory) T(std::forward<Arguments>(arguments)...) : nullptr;
}

template <typename T>
void destroy(SmeltAllocator allocator, T* object) {
    if (!object) return;
    object->~T();
    allocator.release(allocator.user, object, sizeof(T));
}

/// One zstd frame, to exactly `size` bytes.
SmeltStatus inflate(const SmeltAllocator& allocator, const void* frame, std::size_t frame_size, void* to,
                    std::size_t size);

} // namespace smelt::runtime
