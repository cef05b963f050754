#include "memory.hpp"

#define ZSTD_STATIC_LINKING_ONLY
#include <zstd.h>

#include <cstdlib>

#ifdef _WIN32
#include <malloc.h>
#endif

namespace smelt::runtime {
namespace {

constexpr std::size_t alignment = 16;

/// Allocators differ in what they make of zero.
std::size_t at_least_one(std::size_t size) {
    return size == 0 ? 1 : size;
}

} // namespace

SmeltAllocator default_allocator() {
#ifdef _WIN32
    return {[](void*, std::size_t size) { return _aligned_malloc(size, alignment); },
            [](void*, void* memory, std::size_t) { _aligned_free(memory); }, nullptr};
#else
    const auto allocate = [](void*, std::size_t size) {
        void* memory = nullptr;
        return posix_memalign(&memory, alignment, size) == 0 ? memory : nullptr;
    };
    return {allocate, [](void*, void* memory, std::size_t) { std::free(memory); }, nullptr};
#endif
}

SmeltStatus Memory::allocate(std::uint64_t size) {
    clear();
    if (size > PTRDIFF_MAX) return no_memory;
    data_ =
        static_cast<std::uint8_t*>(allocator_.allocate(allocator_.user, at_least_one(static_cast<std::size_t>(size))));
    size_ = data_ ? static_cast<std::size_t>(size) : 0;
    return data_ ? ok : no_memory;
}

void Memory::clear() {
    SmeltBlob blob = give_away();
    release_blob(allocator_, blob);
}

void release_blob(const SmeltAllocator& allocator, SmeltBlob& blob) {
    if (blob.owned) allocator.release(allocator.user, blob.owned, at_least_one(blob.size));
    blob = {};
}

SmeltStatus inflate(const SmeltAllocator& allocator, const void* frame, std::size_t frame_size, void* to,
                    std::size_t size) {
    // A context in our own memory keeps zstd from calling malloc.
    Memory workspace(allocator);
    if (const SmeltStatus status = workspace.allocate(ZSTD_estimateDCtxSize()); status.code) return status;
    ZSTD_DCtx* context = ZSTD_initStaticDCtx(workspace.data(), workspace.size());
    if (!context) return {SMELT_BAD_ARGUMENT, "the allocator's memory isn't aligned"};
    return ZSTD_decompressDCtx(context, to, size, frame, frame_size) == size ? ok
                                                                             : corrupt("compressed data is damaged");
}

} // namespace smelt::runtime
