#include "base/byte_io.hpp"
#include "model/gltf/format.hpp"

#include <fmt/core.h>

#include <limits>

namespace smelt::model::gltf {
namespace {

constexpr std::uint32_t glb_magic = 0x46546C67, json_chunk = 0x4E4F534A, binary_chunk = 0x004E4942;
constexpr std::uint32_t glb_version = 2;

struct Header {
    std::uint32_t magic, version, length;
};

struct ChunkHeader {
    std::uint32_t length, type;
};

std::size_t padded(std::size_t size) {
    return (size + 3) / 4 * 4;
}

void append_chunk(Bytes& file, std::uint32_t type, ByteView bytes, std::uint8_t padding) {
    append_value(file, ChunkHeader{static_cast<std::uint32_t>(padded(bytes.size())), type});
    append(file, bytes);
    file.resize(padded(file.size()), padding);
}

} // namespace

bool is_glb(ByteView file) {
    return as_text(file).starts_with("glTF");
}

Chunks split_glb(ByteView file) {
    const auto header = ByteReader(file).read<Header>();
    if (header.version != glb_version) {
        throw Error(fmt::format("the file is GLB version {}", header.version), "export it as glTF 2.0");
    }
    if (header.length > file.size()) {
        throw Error(fmt::format("the file is truncated: it has {} of its {} bytes", file.size(), header.length));
    }
    ByteReader reader(file.first(header.length));
    reader.seek(sizeof header);
    const auto first = reader.read<ChunkHeader>();
    if (first.type != json_chunk) throw Error("the file doesn't begin with a JSON chunk");
    Chunks chunks{.json = as_text(reader.take(first.length))};
    if (reader.remaining() > 0) {
        const auto second = reader.read<ChunkHeader>();
        if (second.type == binary_chunk) chunks.binary = reader.take(second.length);
    }
    return chunks;
}

Bytes join_glb(const Chunks& chunks) {
    std::size_t length = sizeof(Header) + sizeof(ChunkHeader) + padded(chunks.json.size());
    if (!chunks.binary.empty()) length += sizeof(ChunkHeader) + padded(chunks.binary.size());
    if (length > std::numeric_limits<std::uint32_t>::max()) {
        throw Error("the model needs more than the 4 GiB that a GLB can hold", "split it into several files");
    }
    Bytes file;
    file.reserve(length);
    append_value(file, Header{glb_magic, glb_version, static_cast<std::uint32_t>(length)});
    append_chunk(file, json_chunk, as_bytes(chunks.json), ' ');
    if (!chunks.binary.empty()) append_chunk(file, binary_chunk, chunks.binary, 0);
    return file;
}

} // namespace smelt::model::gltf
