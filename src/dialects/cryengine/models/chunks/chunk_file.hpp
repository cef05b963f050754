#pragma once

// The container that geometry and animation files share.

#include "dialects/cryengine/models/chunks/fields.hpp"

namespace smelt::cryengine {

enum class ChunkType : std::uint32_t {
    Mesh = 0x1000,
    Helper = 0x1001,
    BoneNames = 0x1005,
    SceneProperties = 0x1008,
    Node = 0x100B,
    Controller = 0x100D,
    Timing = 0x100E,
    MorphTarget = 0x1011,
    InitialPose = 0x1012,
    SourceInfo = 0x1013,
    MaterialName = 0x1014,
    ExportFlags = 0x1015,
    DataStream = 0x1016,
    MeshSubsets = 0x1017,
    Physics = 0x1018,
    Bones = 0x2000,
    PhysicalBones = 0x2001,
    PhysicalProxies = 0x2003,
    InternalFaces = 0x2004,
    InternalVertices = 0x2005,
    InternalVertexMap = 0x2006,
    MotionParameters = 0x3002,
    BoneBounds = 0x3004,
    ClipHeader = 0x3007,
};

/// In the ExportFlags chunk.
enum ExportFlag : std::uint32_t { NodesMerged = 1, CustomNormals = 4, FloatVertices = 8 };

/// Nodes' translations and the positions of an .i_caf are in centimetres; everything else is in metres.
constexpr double centimetres_per_metre = 100;

struct Chunk {
    ChunkType type{};
    /// Without the bit that marks the byte order.
    std::uint32_t version = 0;
    std::int32_t id = 0;
    bool big_endian = false;
    /// Without the copy of the table entry that old containers put first.
    ByteView data;

    FieldReader reader() const { return {data, big_endian}; }
};

struct ChunkFile {
    std::uint32_t version = 0;
    std::vector<Chunk> chunks;

    /// The first of a type; null if there is none.
    const Chunk* find(ChunkType type) const;
};

/// Reads the containers 0x744 to 0x746. The chunks borrow `file`. Throws Error if the header or the table is broken.
ChunkFile read_chunk_file(ByteView file);

/// "Mesh", or the number of a type that isn't known.
std::string name_of(ChunkType type);

/// For a chunk whose layout isn't known.
Error unknown_version(const Chunk& chunk);

/// Writes the container 0x746.
class ChunkWriter {
public:
    explicit ChunkWriter(bool big_endian) : big_endian_(big_endian) {}

    FieldWriter fields() const { return FieldWriter(big_endian_); }

    /// Returns the chunk's id.
    int add(ChunkType type, std::uint16_t version, const FieldWriter& contents);
    void add_export_flags(std::uint32_t flags);

    Bytes finish() const;

private:
    struct Entry {
        ChunkType type;
        std::uint16_t version;
        Bytes data;
    };

    bool big_endian_;
    std::vector<Entry> entries_;
};

/// The CRC-32 by which these files refer to joints and paths.
std::uint32_t name_hash(std::string_view name);

} // namespace smelt::cryengine
