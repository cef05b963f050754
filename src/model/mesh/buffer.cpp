#include "model/mesh/buffer.hpp"

#include "model/mesh/mesh.hpp"
#include "runtime/src/mesh_buffer.hpp"

#include <fmt/core.h>
#include <meshoptimizer.h>
#include <zstd.h>

#include <memory>
#include <numeric>

namespace smelt::model {
namespace {

constexpr std::size_t buffer_alignment = 16;
/// The vertex codec's limit.
constexpr std::size_t largest_stride = 256;

/// The versions that glTF's EXT_meshopt_compression uses too, and that every meshoptimizer since 0.14 decodes.
void choose_codec_versions() {
    [[maybe_unused]] static const bool chosen = [] {
        meshopt_encodeVertexVersion(0);
        meshopt_encodeIndexVersion(1);
        return true;
    }();
}

Bytes with_zstd(ByteView input) {
    // The strong level does a few megabytes a second.
    constexpr std::size_t most_for_strong = 4 << 20;
    constexpr int strong = 17, quick = 7;
    const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, input.size() <= most_for_strong ? strong : quick);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    Bytes frame(ZSTD_compressBound(input.size()));
    const std::size_t size = ZSTD_compress2(context.get(), frame.data(), frame.size(), input.data(), input.size());
    if (ZSTD_isError(size)) throw Error(fmt::format("zstd failed: {}", ZSTD_getErrorName(size)));
    frame.resize(size);
    return frame;
}

} // namespace

SmeltBufferRange BufferWriter::reserve(std::size_t count, std::size_t item_size) {
    const std::size_t alignment = std::lcm(item_size, buffer_alignment);
    const std::size_t offset = (size_ + alignment - 1) / alignment * alignment, end = offset + count * item_size;
    if (end >= UINT32_MAX) throw Error("the geometry would be larger than 4 GiB", "split the source");
    size_ = end;
    return {static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(count)};
}

void BufferWriter::store(std::uint32_t offset, Bytes bytes) {
    // The only subset of a huge mesh needn't be copied.
    if (offset == 0) return bytes_.swap(bytes);
    bytes_.resize(offset);
    append(bytes_, bytes);
}

void BufferWriter::add_step(SmeltCodec codec, SmeltBufferRange items, std::size_t item_size, ByteView input) {
    steps_.push_back({codec, static_cast<std::uint32_t>(input.size()), items.offset, items.count,
                      static_cast<std::uint32_t>(item_size)});
    append(bytes_, input);
}

SmeltBufferRange BufferWriter::add(Bytes items, std::size_t item_size) {
    if (items.empty()) return {};
    const SmeltBufferRange range = reserve(items.size() / item_size, item_size);
    if (!compress_) {
        store(range.offset, std::move(items));
        return range;
    }
    choose_codec_versions();
    const std::size_t stride = item_size <= largest_stride ? item_size : 4, count = items.size() / stride;
    // Left uninitialised, the part that the codec doesn't need costs no memory.
    const std::size_t room = meshopt_encodeVertexBufferBound(count, stride);
    const auto packed = std::make_unique_for_overwrite<std::uint8_t[]>(room);
    const std::size_t size = meshopt_encodeVertexBuffer(packed.get(), room, items.data(), count, stride);
    items = Bytes();
    add_step(SMELT_CODEC_VERTICES, {range.offset, static_cast<std::uint32_t>(count)}, stride, {packed.get(), size});
    return range;
}

SmeltBufferRange BufferWriter::add_triangles(std::span<const std::uint32_t> indices, std::size_t index_size) {
    if (indices.empty()) return {};
    const SmeltBufferRange range = reserve(indices.size(), index_size);
    if (compress_) {
        choose_codec_versions();
        Bytes packed(meshopt_encodeIndexBufferBound(indices.size(), std::ranges::max(indices) + std::size_t{1}));
        packed.resize(meshopt_encodeIndexBuffer(packed.data(), packed.size(), indices.data(), indices.size()));
        add_step(SMELT_CODEC_TRIANGLES, range, index_size, packed);
    } else {
        Bytes narrow(indices.size() * index_size);
        for (std::size_t i = 0; i < indices.size(); ++i) std::memcpy(&narrow[i * index_size], &indices[i], index_size);
        store(range.offset, std::move(narrow));
    }
    return range;
}

void BufferWriter::add_filter(SmeltCodec codec, SmeltBufferRange items, std::size_t item_size) {
    add_step(codec, items, item_size, {});
}

SmeltBuffer BufferWriter::finish(flat::Writer& file) && {
    const Bytes bytes = std::move(bytes_);
    if (size_ == 0) return {};
    if (!compress_) return {size_, file.add(bytes, buffer_alignment)};
    const SmeltRange steps = file.add(steps_);
    return {size_, file.add(with_zstd(bytes)), steps};
}

Bytes read_buffer(const flat::Reader& file, const SmeltBuffer& buffer) {
    const ByteView stored = file.view(buffer.bytes);
    const auto steps = file.items<SmeltDecodeStep>(buffer.steps);
    const runtime::StoredBuffer checked{buffer.size, stored.data(), buffer.bytes.count, steps.data(),
                                        buffer.steps.count};
    expect_intact(checked.is_sound(), "a buffer has the wrong size");
    if (steps.empty()) return {stored.begin(), stored.end()};
    Bytes decoded(buffer.size);
    const SmeltStatus status = checked.decode(runtime::default_allocator(), decoded.data());
    expect_intact(status.code == SMELT_OK, status.message);
    return decoded;
}

void expect_intact(bool holds, std::string_view problem) {
    if (!holds) throw Error(fmt::format("the file is damaged: {}", problem));
}

std::string mesh_library_versions() {
    return fmt::format("meshoptimizer {}, zstd {}", MESHOPTIMIZER_VERSION, ZSTD_versionString());
}

} // namespace smelt::model
