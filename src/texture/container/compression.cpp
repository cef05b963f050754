#include "texture/container/compression.hpp"

#include <libdeflate.h>
#include <zstd.h>

#include <memory>

namespace smelt::texture {
namespace {

Bytes with_zlib(ByteView bytes, int level) {
    const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> deflater(
        libdeflate_alloc_compressor(level), libdeflate_free_compressor);
    if (!deflater) throw std::bad_alloc();
    Bytes out(libdeflate_zlib_compress_bound(deflater.get(), bytes.size()));
    out.resize(libdeflate_zlib_compress(deflater.get(), bytes.data(), bytes.size(), out.data(), out.size()));
    return out;
}

Bytes with_zstd(ByteView bytes, int level) {
    const std::size_t bound = ZSTD_compressBound(bytes.size());
    const auto buffer = std::make_unique_for_overwrite<std::uint8_t[]>(bound);
    const std::size_t size = ZSTD_compress(buffer.get(), bound, bytes.data(), bytes.size(), level);
    // With room for the worst case, only memory can run out.
    if (ZSTD_isError(size)) throw std::bad_alloc();
    return {buffer.get(), buffer.get() + size};
}

bool inflate_with(decltype(&libdeflate_zlib_decompress) decompress, ByteView in, std::span<std::uint8_t> out) {
    const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!inflater) throw std::bad_alloc();
    return decompress(inflater.get(), in.data(), in.size(), out.data(), out.size(), nullptr) == LIBDEFLATE_SUCCESS;
}

} // namespace

Bytes compress(Compression method, int level, ByteView bytes) {
    return method == Compression::Zstd ? with_zstd(bytes, level) : with_zlib(bytes, level);
}

bool inflate(Compression method, ByteView in, std::span<std::uint8_t> out) {
    if (method == Compression::Zlib) return inflate_with(libdeflate_zlib_decompress, in, out);
    return ZSTD_decompress(out.data(), out.size(), in.data(), in.size()) == out.size();
}

bool inflate_bare(ByteView in, std::span<std::uint8_t> out) {
    return inflate_with(libdeflate_deflate_decompress, in, out);
}

} // namespace smelt::texture
