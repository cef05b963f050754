#include "model/gltf/buffers.hpp"

#include "base/text.hpp"
#include "model/percent_decode.hpp"

#include <fmt/core.h>
#include <meshoptimizer.h>

namespace smelt::model::gltf {
namespace {

constexpr std::uint64_t free_allowance = 64 << 20;
/// At best, meshopt packs 64 bytes into one, and each of those becomes a float.
constexpr std::uint64_t largest_expansion = 64 * (1 + sizeof(float));

enum class Mode { Attributes, Triangles, Indices };
enum class Filter { None, Octahedral, Quaternion, Exponential };
constexpr std::array<std::string_view, 3> modes{"ATTRIBUTES", "TRIANGLES", "INDICES"};
constexpr std::array<std::string_view, 4> filters{"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL"};

/// meshoptimizer asserts these.
bool is_decodable(Mode mode, Filter filter, std::size_t count, std::size_t stride) {
    if (mode != Mode::Attributes) {
        return filter == Filter::None && (stride == 2 || stride == 4) && (mode == Mode::Indices || count % 3 == 0);
    }
    if (filter == Filter::Octahedral) return stride == 4 || stride == 8;
    if (filter == Filter::Quaternion) return stride == 8;
    return stride > 0 && stride <= 256 && stride % 4 == 0;
}

} // namespace

void Buffers::spend(std::uint64_t bytes) {
    spent_ += bytes;
    if (spent_ > free_allowance + largest_expansion * supplied_) {
        throw Error(
            fmt::format("the file's {} claim to unpack to {} or more", describe_size(supplied_), describe_size(spent_)),
            "check its accessors' counts");
    }
}

ByteView Buffers::fetch(const Field& buffer, int index) {
    if (!buffer["uri"]) {
        if (index != 0 || document_.binary.empty()) buffer.fail("has no data");
        return document_.binary;
    }
    const std::string_view uri = buffer["uri"].text();
    if (is_data_uri(uri)) return data_uris_[index] = decode_data_uri(uri);

    const std::string path = percent_decode(uri);
    std::optional<ByteView> file = host_.read(path);
    if (!file && path != uri) file = host_.read(std::string(uri)); // Not every exporter escapes a percent sign.
    if (!file) throw Error(fmt::format("the buffer '{}' is missing", path), "keep it with the model");
    supplied_ += file->size();
    return *file;
}

ByteView Buffers::buffer(int index) {
    if (const auto found = buffers_.find(index); found != buffers_.end()) return found->second;
    const Field buffer = document_.root["buffers"].item(index);
    const ByteView bytes = fetch(buffer, index);
    const std::uint64_t length = buffer["byteLength"].whole(bytes.size());
    if (length > bytes.size()) {
        const std::string_view uri = buffer["uri"].text();
        buffer.fail(fmt::format("is truncated: {} has {} of its {} bytes",
                                uri.empty() || is_data_uri(uri) ? "it" : fmt::format("'{}'", percent_decode(uri)),
                                bytes.size(), length));
    }
    return buffers_[index] = bytes.first(length);
}

ByteView Buffers::range(const Field& view) {
    if (!view["buffer"]) view.fail("names no buffer");
    const ByteView bytes = buffer(view["buffer"].index(document_.root["buffers"].size()));
    const std::uint64_t offset = view["byteOffset"].whole(), length = view["byteLength"].whole();
    if (offset + length > bytes.size()) view.fail("reaches past the end of its buffer");
    return bytes.subspan(offset, length);
}

Bytes Buffers::decompress(const Field& compressed) {
    const ByteView packed = range(compressed);
    const std::size_t count = compressed["count"].whole(), stride = compressed["byteStride"].whole();
    const auto mode = static_cast<Mode>(compressed["mode"].choice(modes));
    const auto filter = static_cast<Filter>(compressed["filter"].choice(filters));
    if (count == 0 || !is_decodable(mode, filter, count, stride)) {
        compressed.fail("has a count, stride or filter that doesn't suit its mode");
    }
    if (count * stride > largest_expansion * packed.size()) compressed.fail("is too short for its count");
    spend(count * stride);

    using Decoder = int (*)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);
    constexpr std::array<Decoder, 3> decoders{meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer,
                                              meshopt_decodeIndexSequence};
    Bytes bytes(count * stride);
    if (decoders.at(static_cast<std::size_t>(mode))(bytes.data(), count, stride, packed.data(), packed.size()) != 0) {
        compressed.fail("holds damaged data");
    }
    if (filter == Filter::Octahedral) meshopt_decodeFilterOct(bytes.data(), count, stride);
    if (filter == Filter::Quaternion) meshopt_decodeFilterQuat(bytes.data(), count, stride);
    if (filter == Filter::Exponential) meshopt_decodeFilterExp(bytes.data(), count, stride);
    return bytes;
}

ByteView Buffers::view(int index) {
    const Field view = document_.root["bufferViews"].item(index);
    const Field compressed = view["extensions/EXT_meshopt_compression"];
    if (!compressed) return range(view);
    if (!decompressed_.contains(index)) decompressed_[index] = decompress(compressed);
    return decompressed_[index];
}

} // namespace smelt::model::gltf
