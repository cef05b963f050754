#pragma once

#include "base/bytes.hpp"

namespace smelt::os {

/// The bytes of memory that this machine, or its container, has.
std::uint64_t physical_memory();

/// Makes allocation fail beyond that many bytes.
void limit_own_memory(std::uint64_t bytes);

// Getting an image's pages from the kernel one by one costs as much as encoding it to BC1. These avoid that.

/// Has the allocator keep freed images for the next asset.
void reuse_freed_memory();

/// Gives back what was kept, before a long wait.
void release_freed_memory();

/// Asks for untouched memory to come in large pages, where there is enough of it.
void prefer_large_pages(std::span<std::uint8_t> memory);

/// That many zeros, in large pages.
Bytes make_buffer(std::size_t size);

} // namespace smelt::os
