#pragma once

// The codecs behind `encode` and `decode`, each with the same contract for its own formats.

#include "base/bytes.hpp"
#include "texture/codec/encode.hpp"

namespace smelt::texture {

/// BC1 to BC5, and BC7.
void encode_bc(PixelView pixels, Format format, const EncodeOptions& options, std::span<std::uint8_t> out);
Bytes decode_bc(ByteView blocks, Format format, int width, int height);

void encode_bc6h(PixelView pixels, const EncodeOptions& options, std::span<std::uint8_t> out);
Bytes decode_bc6h(ByteView blocks, int width, int height);

/// ETC2 and EAC.
void encode_etc(PixelView pixels, Format format, const EncodeOptions& options, std::span<std::uint8_t> out);
Bytes decode_etc(ByteView blocks, Format format, int width, int height);

void encode_astc(PixelView pixels, Format format, const EncodeOptions& options, std::span<std::uint8_t> out);
Bytes decode_astc(ByteView blocks, Format format, int width, int height);

void encode_plain(PixelView pixels, Format format, std::span<std::uint8_t> out);
Bytes decode_plain(ByteView texels, Format format, int width, int height);

/// Bends the BC1 or BC7 `blocks` of `pixels` toward bytes that came just before, so that zstd packs them smaller,
/// and loses no more than `options.rdo` dB.
void trade_error_for_size(PixelView pixels, Format format, const EncodeOptions& options,
                          std::span<std::uint8_t> blocks);

} // namespace smelt::texture
