#include "mesh_buffer.hpp"

#include <zstd.h>

#ifndef SMELT_NO_MESHOPTIMIZER
#include <meshoptimizer.h>
#endif

#include <algorithm>
#include <cstring>

namespace smelt::runtime {
namespace {

/// The vertex codec's limit.
constexpr std::uint32_t largest_stride = 256;
/// The vertex codec spends at least 2 bits on 16 bytes, and the index codec a byte on a triangle.
constexpr std::uint64_t best_codec_ratio = 64;
/// Above the largest multiple of 16 and of a vertex's size that a range can be aligned to.
constexpr std::uint64_t longest_gap = 2048;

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

std::uint64_t input_size_of(const StoredBuffer& buffer) {
    std::uint64_t size = 0;
    for (std::uint32_t i = 0; i < buffer.step_count; ++i) size += buffer.steps[i].input_size;
    return size;
}

#ifndef SMELT_NO_MESHOPTIMIZER

/// The filter wants its items side by side.
void undo_octahedral(std::uint8_t* items, const SmeltDecodeStep& step) {
    constexpr std::size_t batch = 256;
    alignas(16) std::uint8_t packed[batch * 8];
    const std::size_t width = filter_width(step.codec);
    for (std::size_t first = 0; first < step.count; first += batch) {
        const std::size_t count = std::min(batch, step.count - first);
        for (std::size_t i = 0; i < count; ++i)
            std::memcpy(packed + i * width, items + (first + i) * step.stride, width);
        meshopt_decodeFilterOct(packed, count, width);
        for (std::size_t i = 0; i < count; ++i)
            std::memcpy(items + (first + i) * step.stride, packed + i * width, width);
    }
}

SmeltStatus run_step(const SmeltDecodeStep& step, const std::uint8_t* input, std::uint8_t* items) {
    if (filter_width(step.codec) != 0) return undo_octahedral(items, step), ok;
    const int failure = step.codec == SMELT_CODEC_VERTICES
                            ? meshopt_decodeVertexBuffer(items, step.count, step.stride, input, step.input_size)
                            : meshopt_decodeIndexBuffer(items, step.count, step.stride, input, step.input_size);
    return failure == 0 ? ok : corrupt("a buffer doesn't decode");
}

#else

SmeltStatus run_step(const SmeltDecodeStep&, const std::uint8_t*, std::uint8_t*) {
    return {SMELT_UNSUPPORTED, "the mesh is compressed, and this runtime was built without meshoptimizer"};
}

#endif

} // namespace

bool StoredBuffer::is_sound() const {
    if (step_count == 0) return byte_count == size;
    std::uint64_t end = 0;
    for (std::uint32_t i = 0; i < step_count; ++i) {
        const SmeltDecodeStep& step = steps[i];
        if (step.count == 0 || step.stride == 0 || !suits_its_codec(step)) return false;
        const std::uint64_t last = step.offset + std::uint64_t{step.count - 1} * step.stride;
        const std::size_t width = filter_width(step.codec);
        if (width != 0 ? last + width > end : step.offset < end || step.offset - end >= longest_gap) return false;
        if (width == 0) end = last + step.stride;
    }
    return end == size && ZSTD_getFrameContentSize(bytes, byte_count) == input_size_of(*this);
}

SmeltStatus StoredBuffer::decode(const SmeltAllocator& allocator, std::uint8_t* decoded) const {
    Memory input(allocator);
    SmeltStatus status = input.allocate(input_size_of(*this));
    if (!status.code) status = inflate(allocator, bytes, byte_count, input.data(), input.size());
    if (!status.code) std::memset(decoded, 0, size);
    for (std::size_t i = 0, at = 0; i < step_count && !status.code; at += steps[i++].input_size)
        status = run_step(steps[i], input.data() + at, decoded + steps[i].offset);
    return status;
}

} // namespace smelt::runtime
