#include "model/mesh/buffer.hpp"

#include "model/mesh/mesh.hpp"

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
/// The vertex codec spends at least 2 bits on 16 bytes, and the index codec a byte on a triangle.
constexpr std::uint64_t best_codec_ratio = 64;
/// Above the largest multiple of 16 and of a vertex's size that a range can be aligned to.
constexpr std::uint64_t longest_gap = 2048;

/// The versions that glTF's EXT_meshopt_compression uses too, and that every meshoptimizer since 0.14 decodes.
void choose_codec_versions() {
    [[maybe_unused]] static const bool chosen = [] {
        meshopt_encodeVertexVersion(0);
        meshopt_encodeIndexVersion(1);
        return true;
    }();
}

Bytes deflate(ByteView input) {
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

std::size_t filter_width(std::uint32_t codec) {
    return codec == SMELT_CODEC_OCTAHEDRAL8 ? 4 : codec == SMELT_CODEC_OCTAHEDRAL16 ? 8 : 0;
}

bool suits_its_codec(const SmeltDecodeStep& step) {
    const bool is_plausible = std::uint64_t{step.count} * step.stride <= step.input_size * best_codec_ratio;
    switch (step.codec) {
    case SMELT_CODEC_VERTICES: return is_plausible && step.stride % 4 == 0 && step.stride <= largest_stride;
    case SMELT_CODEC_TRIANGLES:
        return is_plausible && step.count % 3 == 0 && (step.stride == 2 || step.stride == 4) && step.offset % 4 == 0;
    default: return filter_width(step.codec) != 0 && step.input_size == 0;
    }
}

/// Returns the size of all their input. No size is believed unless another field bears it out.
std::uint64_t check_steps(std::span<const SmeltDecodeStep> steps, std::uint32_t buffer_size) {
    std::uint64_t input_size = 0, end = 0;
    for (const SmeltDecodeStep& step : steps) {
        expect_intact(step.count > 0 && step.stride > 0 && suits_its_codec(step), "a decoding step makes no sense");
        const std::uint64_t last = step.offset + std::uint64_t{step.count - 1} * step.stride;
        if (const std::size_t width = filter_width(step.codec)) {
            expect_intact(last + width <= end, "a decoding step leads outside its buffer");
            continue;
        }
        expect_intact(step.offset >= end && step.offset - end < longest_gap, "the decoding steps are out of order");
        end = last + step.stride;
        input_size += step.input_size;
    }
    expect_intact(end == buffer_size, "the decoding steps don't fill their buffer");
    return input_size;
}

void undo_octahedral(std::uint8_t* items, const SmeltDecodeStep& step) {
    const std::size_t width = filter_width(step.codec);
    Bytes packed(step.count * width);
    for (std::size_t i = 0; i < step.count; ++i) std::copy_n(items + i * step.stride, width, &packed[i * width]);
    meshopt_decodeFilterOct(packed.data(), step.count, width);
    for (std::size_t i = 0; i < step.count; ++i) std::copy_n(&packed[i * width], width, items + i * step.stride);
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
    return {size_, file.add(deflate(bytes)), steps};
}

Bytes read_buffer(const flat::Reader& file, const SmeltBuffer& buffer) {
    const ByteView stored = file.view(buffer.bytes);
    const auto steps = file.items<SmeltDecodeStep>(buffer.steps);
    if (steps.empty()) {
        expect_intact(stored.size() == buffer.size, "a buffer has the wrong size");
        return {stored.begin(), stored.end()};
    }
    const std::uint64_t input_size = check_steps(steps, buffer.size);
    expect_intact(ZSTD_getFrameContentSize(stored.data(), stored.size()) == input_size, "a buffer has the wrong size");
    Bytes input(input_size);
    expect_intact(ZSTD_decompress(input.data(), input.size(), stored.data(), stored.size()) == input_size,
                  "a buffer doesn't decompress");

    Bytes decoded(buffer.size);
    ByteReader inputs(input);
    for (const SmeltDecodeStep& step : steps) {
        std::uint8_t* items = &decoded[step.offset];
        const ByteView own = inputs.take(step.input_size);
        int failure = 0;
        if (step.codec == SMELT_CODEC_VERTICES) {
            failure = meshopt_decodeVertexBuffer(items, step.count, step.stride, own.data(), own.size());
        } else if (step.codec == SMELT_CODEC_TRIANGLES) {
            failure = meshopt_decodeIndexBuffer(items, step.count, step.stride, own.data(), own.size());
        } else {
            undo_octahedral(items, step);
        }
        expect_intact(failure == 0, "a buffer doesn't decode");
    }
    return decoded;
}

void expect_intact(bool holds, std::string_view problem) {
    if (!holds) throw Error(fmt::format("the file is damaged: {}", problem));
}

std::string mesh_library_versions() {
    return fmt::format("meshoptimizer {}, zstd {}", MESHOPTIMIZER_VERSION, ZSTD_versionString());
}

} // namespace smelt::model
