#include "dialects/cryengine/models/chunks/chunk_file.hpp"

#include "dialects/cryengine/models/dump.hpp"

#include <fmt/core.h>
#include <libdeflate.h>

namespace smelt::cryengine {
namespace {

using std::uint16_t;
using std::uint32_t;

constexpr std::string_view signature = "CrCh", old_signature("CryTek\0\0", 8);
constexpr uint32_t current_version = 0x746, version_without_sizes = 0x744, version_with_sizes = 0x745;
constexpr std::size_t header_size = 16, old_header_size = 20, entry_size = 16;
constexpr uint32_t swapped_bit = 0x8000, old_swapped_bit = 0x80000000;

struct TableEntry {
    Chunk chunk;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
};

ChunkType from_old_type(uint32_t type) {
    const uint32_t family = type >> 16, number = type & 0xFFFF;
    if (family == 0xCCCC) return ChunkType{0x1000 + number};
    if (family == 0xACDC) return ChunkType{0x2000 + number};
    return ChunkType{family == 0xAAFC ? 0x3000 + number : type};
}

bool repeats_its_entry(const Chunk& chunk) {
    switch (chunk.type) {
    case ChunkType::SourceInfo: return false;
    case ChunkType::Controller: return chunk.version != 0x827;
    case ChunkType::BoneNames: return chunk.version != 0x745;
    case ChunkType::MorphTarget:
    case ChunkType::InitialPose: return chunk.version != 1;
    default: return true;
    }
}

void check_table_size(ByteView file, std::uint64_t offset, std::uint64_t count, std::size_t size) {
    if (offset + count * size <= file.size()) return;
    throw Error(fmt::format("the chunk table is broken: {} entries at offset {} don't fit in a file of {} bytes", count,
                            offset, file.size()),
                "the file may be truncated");
}

std::vector<TableEntry> read_table(ByteView file, uint32_t offset, uint32_t count) {
    check_table_size(file, offset, count, entry_size);
    FieldReader in(file.subspan(offset), false);
    std::vector<TableEntry> entries(count);
    for (TableEntry& entry : entries) {
        const auto [type, version] = in.get<uint16_t, 2>();
        entry.chunk = {ChunkType{type}, version & ~swapped_bit, in.get<std::int32_t>(), (version & swapped_bit) != 0};
        entry.size = in.get<uint32_t>();
        entry.offset = in.get<uint32_t>();
    }
    return entries;
}

/// A chunk runs up to whatever comes next: a chunk, the table or the end.
void infer_sizes(std::vector<TableEntry>& entries, std::uint64_t table_offset, std::uint64_t file_size) {
    std::vector<std::uint64_t> starts{table_offset, file_size};
    starts.reserve(entries.size() + 2);
    for (const TableEntry& entry : entries) starts.push_back(entry.offset);
    std::ranges::sort(starts);
    for (TableEntry& entry : entries) {
        const auto next = std::ranges::upper_bound(starts, entry.offset);
        entry.size = next == starts.end() ? 0 : *next - entry.offset;
    }
}

std::vector<TableEntry> read_old_table(ByteView file, uint32_t offset, bool has_sizes) {
    if (std::uint64_t{offset} + 4 > file.size())
        throw Error(fmt::format("the chunk table is broken: its offset {} is outside the file", offset));
    FieldReader in(file.subspan(offset), false);
    const auto count = in.get<uint32_t>();
    check_table_size(file, std::uint64_t{offset} + 4, count, entry_size + (has_sizes ? 4 : 0));
    std::vector<TableEntry> entries(count);
    for (TableEntry& entry : entries) {
        const auto [type, version, start] = in.get<uint32_t, 3>();
        entry = {
            {from_old_type(type), version & ~old_swapped_bit, in.get<std::int32_t>(), (version & old_swapped_bit) != 0},
            start};
        if (has_sizes) entry.size = in.get<uint32_t>();
    }
    if (!has_sizes) infer_sizes(entries, offset, file.size());
    return entries;
}

std::vector<Chunk> locate_chunks(ByteView file, const std::vector<TableEntry>& entries, bool is_old) {
    std::vector<Chunk> chunks;
    chunks.reserve(entries.size());
    std::uint64_t total = 0;
    for (auto [chunk, offset, size] : entries) {
        const std::size_t skipped = is_old && repeats_its_entry(chunk) ? entry_size : 0;
        if (offset + size > file.size() || size < skipped) {
            throw Error(fmt::format("the chunk table is broken: chunk {} has {} bytes at offset {}, in a file of {}",
                                    chunk.id, size, offset, file.size()),
                        "the file may be truncated");
        }
        total += size;
        if (total > file.size()) throw Error("the chunk table is broken: chunks overlap");
        chunk.data = file.subspan(offset + skipped, size - skipped);
        chunks.push_back(chunk);
    }
    return chunks;
}

} // namespace

bool is_chunk_file(ByteView file) {
    return as_text(file).starts_with(signature) || as_text(file).starts_with(old_signature);
}

ChunkFile read_chunk_file(ByteView file) {
    if (!is_chunk_file(file)) throw Error("this is no chunk file: it starts with neither 'CrCh' nor 'CryTek'");
    const bool is_old = !as_text(file).starts_with(signature);
    if (file.size() < (is_old ? old_header_size : header_size)) throw Error("the file ends before its chunk table");
    FieldReader in(file.subspan(is_old ? old_signature.size() : signature.size()), false);
    const auto [first, second, offset] = in.get<uint32_t, 3>();
    const uint32_t version = is_old ? second : first;
    if (is_old ? version != version_without_sizes && version != version_with_sizes : version != current_version)
        throw Error(fmt::format("the chunk file's version {:#x} is not supported", version));
    const auto entries =
        is_old ? read_old_table(file, offset, version == version_with_sizes) : read_table(file, offset, second);
    return {version, locate_chunks(file, entries, is_old)};
}

const Chunk* ChunkFile::find(ChunkType type) const {
    const auto found = std::ranges::find(chunks, type, &Chunk::type);
    return found == chunks.end() ? nullptr : &*found;
}

std::string name_of(ChunkType type) {
    switch (type) {
    case ChunkType::Mesh: return "Mesh";
    case ChunkType::Helper: return "Helper";
    case ChunkType::BoneNames: return "BoneNameList";
    case ChunkType::SceneProperties: return "SceneProperties";
    case ChunkType::Node: return "Node";
    case ChunkType::Controller: return "Controller";
    case ChunkType::Timing: return "Timing";
    case ChunkType::MorphTarget: return "MorphTarget";
    case ChunkType::InitialPose: return "InitialPose";
    case ChunkType::SourceInfo: return "SourceInfo";
    case ChunkType::MaterialName: return "MtlName";
    case ChunkType::ExportFlags: return "ExportFlags";
    case ChunkType::DataStream: return "DataStream";
    case ChunkType::MeshSubsets: return "MeshSubsets";
    case ChunkType::Physics: return "Physics";
    case ChunkType::Bones: return "CompiledBones";
    case ChunkType::PhysicalBones: return "PhysicalBones";
    case ChunkType::PhysicalProxies: return "PhysicalProxies";
    case ChunkType::InternalFaces: return "IntFaces";
    case ChunkType::InternalVertices: return "IntSkinVertices";
    case ChunkType::InternalVertexMap: return "Ext2IntMap";
    case ChunkType::MotionParameters: return "MotionParameters";
    case ChunkType::BoneBounds: return "BoneBounds";
    case ChunkType::ClipHeader: return "GlobalAnimationHeaderCAF";
    }
    return fmt::format("{:#x}", static_cast<uint32_t>(type));
}

Error unknown_version(const Chunk& chunk) {
    return Error(fmt::format("version {:#x} of the {} chunk is not supported", chunk.version, name_of(chunk.type)));
}

int ChunkWriter::add(ChunkType type, uint16_t version, const FieldWriter& contents) {
    entries_.push_back({type, version, contents.bytes()});
    return static_cast<int>(entries_.size());
}

void ChunkWriter::add_export_flags(uint32_t flags) {
    add(ChunkType::ExportFlags, 1, fields().put<uint32_t>(flags).zeros(16).text("Smelt", 16).zeros(128));
}

Bytes ChunkWriter::finish() const {
    // The header and the table are little-endian on every platform.
    FieldWriter out(false);
    out.words(as_bytes(signature), 1).put<uint32_t>(current_version, entries_.size(), header_size);
    std::uint64_t offset = header_size + entry_size * entries_.size();
    int id = 0;
    for (const Entry& entry : entries_) {
        out.put<uint16_t>(entry.type, entry.version | (big_endian_ ? swapped_bit : 0));
        out.put<uint32_t>(++id, entry.data.size(), offset);
        offset += (entry.data.size() + 3) / 4 * 4;
    }
    if (offset > INT32_MAX) throw Error("a chunk file can't hold more than 2 GiB");
    for (const Entry& entry : entries_) out.align().words(entry.data, 1);
    return out.bytes();
}

uint32_t name_hash(std::string_view name) {
    return libdeflate_crc32(0, name.data(), name.size());
}

} // namespace smelt::cryengine
