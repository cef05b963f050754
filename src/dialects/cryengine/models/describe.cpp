#include "base/text.hpp"
#include "dialects/cryengine/models/animation/dba.hpp"
#include "dialects/cryengine/models/chunks/intermediate.hpp"
#include "dialects/cryengine/models/dump.hpp"
#include "dialects/cryengine/models/geometry/bones.hpp"
#include "dialects/cryengine/models/geometry/outline.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace smelt::cryengine {
namespace {

using Json = nlohmann::ordered_json;

/// Old exporters wrote names in the system's code page, which JSON can't hold.
std::string printable(std::string name) {
    if (!is_utf8(name)) std::ranges::replace_if(name, [](unsigned char c) { return c >= 0x80; }, '?');
    return name;
}

std::string hex(std::uint32_t number) {
    return fmt::format("{:#x}", number);
}

bool is_database(const Chunk& chunk) {
    return chunk.type == ChunkType::Controller && chunk.version == database_version;
}

/// A .chr and a .skin have the same chunks, so what is more than a token mesh counts as a skin.
const char* kind_of(const ChunkFile& file, std::int64_t triangles) {
    if (file.find(ChunkType::Bones)) return triangles > 1 ? "skin" : "chr";
    if (file.find(ChunkType::Mesh)) return file.find(ChunkType::Controller) ? "cga" : "cgf";
    if (std::ranges::any_of(file.chunks, is_database)) return "dba";
    if (std::ranges::any_of(file.chunks, is_uncompressed_controller)) return "i_caf";
    if (std::ranges::any_of(file.chunks, is_compressed_controller) || file.find(ChunkType::MotionParameters))
        return "caf";
    if (file.find(ChunkType::Node)) return file.find(ChunkType::Controller) ? "anm" : "cgf";
    return file.chunks.empty() || file.find(ChunkType::ClipHeader) ? "img" : "chunks";
}

void add_geometry(Json& json, const GeometryOutline& outline, std::span<const Bone> bones) {
    json["materials"] = 0;
    if (!outline.materials.empty() && !outline.materials.begin()->second.name.empty()) {
        const MaterialOutline& material = outline.materials.begin()->second;
        json["materials"] = std::max<std::size_t>(material.subs.size(), 1);
        json["material_file"] = printable(material.name);
    }
    json["bones"] = bones.size();
    Json nodes = Json::array(), joints = Json::array();
    for (const auto& [id, node] : outline.nodes) {
        Json entry{{"name", printable(node.name)}};
        if (outline.nodes.contains(node.parent)) entry["parent"] = printable(outline.nodes.at(node.parent).name);
        if (outline.meshes.contains(node.object)) entry["triangles"] = outline.meshes.at(node.object).indices / 3;
        if (!node.properties.empty()) entry["properties"] = printable(node.properties);
        nodes.push_back(std::move(entry));
    }
    for (const Bone& bone : bones) joints.push_back({{"name", printable(bone.name)}, {"parent", bone.parent}});
    json["nodes"] = std::move(nodes);
    if (!bones.empty()) json["joints"] = std::move(joints);
}

Json describe_raw_clip(const RawClip& clip) {
    std::map<std::uint32_t, std::string> names;
    for (const std::string& name : clip.names) names[name_hash(name)] = name;
    Json controllers = Json::array();
    for (const auto& [id, poses] : clip.joints) {
        controllers.push_back({{"id", hex(id)}, {"keys", poses.size()}});
        if (names.contains(id)) controllers.back()["joint"] = printable(names[id]);
    }
    return {{"frames", clip.frames}, {"controllers", std::move(controllers)}};
}

Json describe_motion(const MotionParameters& motion) {
    return {{"frames", std::int64_t{motion.last_frame} - motion.first_frame + 1},
            {"additive", motion.additive},
            {"compression", motion.compression},
            {"distance", motion.distance},
            {"controllers", Json::array()}};
}

Json describe_compressed_clip(const CompressedClip& clip) {
    Json json = describe_motion(clip.motion);
    for (const auto& [id, rotation, position, scale] : clip.controllers) {
        json["controllers"].push_back({{"id", hex(id)},
                                       {"rotation_format", static_cast<int>(rotation.format)},
                                       {"rotation_keys", rotation.frames.size()},
                                       {"position_keys", position.frames.size()},
                                       {"scale_keys", scale.frames.size()}});
    }
    return json;
}

void add_database(Json& json, const DatabaseContents& database) {
    json["time_tracks"] = database.time_tracks;
    json["position_tracks"] = database.position_tracks;
    json["rotation_tracks"] = database.rotation_tracks;
    json["prepared_for_streaming"] = !database.clips;
    if (!database.clips) return;
    json["clips"] = Json::array();
    for (const DatabaseContents::Clip& clip : *database.clips) {
        Json entry{{"path", printable(clip.path)}};
        entry.update(describe_motion(clip.motion));
        for (const auto& [id, rotations, positions] : clip.controllers)
            entry["controllers"].push_back(
                {{"id", hex(id)}, {"rotation_keys", rotations}, {"position_keys", positions}});
        json["clips"].push_back(std::move(entry));
    }
}

Json describe_index(const ChunkFile& file) {
    Json clips = Json::array();
    for (const Chunk& chunk : file.chunks) {
        if (chunk.type != ChunkType::ClipHeader) continue;
        const ClipHeader header = read_clip_header(chunk);
        clips.push_back({{"path", printable(header.path)},
                         {"seconds", header.duration},
                         {"controller_count", header.controllers},
                         {"database_hash", hex(header.database_hash)}});
    }
    return clips;
}

} // namespace

std::optional<Json> describe_chunk_file(ByteView bytes) {
    if (!is_chunk_file(bytes)) return std::nullopt;
    const ChunkFile file = read_chunk_file(bytes);
    const GeometryOutline outline = read_outline(file);
    std::int64_t triangles = 0, vertices = 0;
    for (const auto& [id, mesh] : outline.meshes) {
        triangles += mesh.indices / 3;
        vertices += mesh.vertices;
    }
    const std::string kind = kind_of(file, triangles);
    Json json{{"kind", kind},
              {"container_version", hex(file.version)},
              {"big_endian", std::ranges::any_of(file.chunks, &Chunk::big_endian)}};
    if (kind == "i_caf") {
        json["clips"].push_back(describe_raw_clip(read_intermediate(file)));
    } else if (kind == "caf") {
        json["clips"].push_back(describe_compressed_clip(read_caf(file)));
    } else if (kind == "dba") {
        add_database(json, read_database(*std::ranges::find_if(file.chunks, is_database)));
    } else if (kind == "img") {
        json["clips"] = describe_index(file);
    } else if (kind != "chunks") {
        json["triangles"] = triangles;
        json["vertices"] = vertices;
        add_geometry(json, outline, read_bones(file));
    }
    Json& chunks = json["chunks"] = Json::array();
    for (const Chunk& chunk : file.chunks) {
        chunks.push_back({{"id", chunk.id},
                          {"type", name_of(chunk.type)},
                          {"version", hex(chunk.version)},
                          {"bytes", chunk.data.size()}});
    }
    return json;
}

} // namespace smelt::cryengine
