#pragma once

// The readers behind read.hpp, three functions for each kind of file:
//   is_*    looks at the first `signature_size` bytes, or all that there are;
//   peek_*  reads headers with no decoder, and throws Error if they are broken;
//   read_*  decodes.

#include "base/byte_io.hpp"
#include "texture/read/read.hpp"

namespace smelt::texture {

constexpr std::size_t signature_size = 18;

bool is_png(ByteView start);
ImageHeader peek_png(const ReadAt& file);
SourceImage read_png(ByteView file);

/// The two halves of `read_png`. The quick one takes sound, non-interlaced files of 8 or 16 bits a channel, and gives
/// nothing for any other, leaving libpng to decode it or to say what is wrong.
std::optional<SourceImage> read_plain_png(ByteView file);
SourceImage read_any_png(ByteView file);

bool is_jpeg(ByteView start);
ImageHeader peek_jpeg(const ReadAt& file);
SourceImage read_jpeg(ByteView file);
std::string jpeg_library_version();

bool is_tiff(ByteView start);
ImageHeader peek_tiff(const ReadAt& file);
SourceImage read_tiff(ByteView file);
std::string tiff_library_version();

/// The first value of an integer tag in a TIFF's first directory, if it is there. EXIF data is a TIFF too.
std::optional<std::uint64_t> find_tiff_tag(const ReadAt& file, std::uint16_t tag);

/// JPEG's prefix, which other files copy at times.
constexpr std::string_view exif_prefix{"Exif\0\0", 6};

/// For `apply_orientation`, from EXIF data with or without the prefix. Data that is broken or empty says upright.
std::uint64_t exif_orientation(ByteView exif);

bool is_bmp(ByteView start);
ImageHeader peek_bmp(const ReadAt& file);
SourceImage read_bmp(ByteView file);

bool is_psd(ByteView start);
ImageHeader peek_psd(const ReadAt& file);
SourceImage read_psd(ByteView file);

bool is_webp(ByteView start);
ImageHeader peek_webp(const ReadAt& file);
SourceImage read_webp(ByteView file);
std::string webp_library_version();

bool is_exr(ByteView start);
ImageHeader peek_exr(const ReadAt& file);
SourceImage read_exr(ByteView file);
std::string exr_library_version();

bool is_radiance(ByteView start);
ImageHeader peek_radiance(const ReadAt& file);
SourceImage read_radiance(ByteView file);

bool is_tga(ByteView start);
ImageHeader peek_tga(const ReadAt& file);
SourceImage read_tga(ByteView file);

[[noreturn]] void throw_truncated();

/// For a library's complaint about a file of the kind `container`.
[[noreturn]] void throw_undecodable(std::string_view container, std::string_view cause);

/// Bytes that are already in memory, for code that can also work on a file.
ReadAt read_at(ByteView bytes);

/// The unsigned number of `size` bytes at `offset`. Throws Error if the file ends first.
std::uint64_t number_at(const ReadAt& file, std::uint64_t offset, std::size_t size, std::endian order);

} // namespace smelt::texture
