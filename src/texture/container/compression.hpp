#pragma once

// The lossless compression that containers put over their texels.

#include "base/bytes.hpp"

namespace smelt::texture {

/// `Zlib` is Deflate with zlib's framing.
enum class Compression { None, Zlib, Zstd };

/// Room for the largest 2D texture in the widest format, with its mips.
constexpr std::size_t max_inflated_size = std::size_t{3} << 30;

/// zstd spends at least 4 bytes on each 128 KiB, and zlib more.
constexpr std::size_t max_compression_ratio = 1 << 15;

Bytes compress(Compression method, int level, ByteView bytes);

/// Whether `in` is sound and fills `out` exactly.
bool inflate(Compression method, ByteView in, std::span<std::uint8_t> out);

/// The same for Deflate with no framing.
bool inflate_bare(ByteView in, std::span<std::uint8_t> out);

} // namespace smelt::texture
