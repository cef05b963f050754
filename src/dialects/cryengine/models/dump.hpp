#pragma once

#include "base/bytes.hpp"

#include <nlohmann/json_fwd.hpp>

#include <optional>
#include <string>
#include <vector>

/// Reports on CRYENGINE's files. A damaged file is an Error that names the cause.
namespace smelt::cryengine {

/// By its signature alone.
bool is_chunk_file(ByteView file);

/// The text that /debugdump writes: materials, nodes and meshes.
std::string debug_dump(ByteView file);

/// For `smelt dump`; nothing if it is no chunk file. Always has `kind`, `container_version`, `big_endian` and `chunks`.
/// Geometry adds the counts `triangles`, `vertices`, `materials` and `bones`, and `material_file`, `nodes` and
/// `joints`; animation adds `clips`.
std::optional<nlohmann::ordered_json> describe_chunk_file(ByteView file);

struct MaterialFacts {
    int sub_materials = 0;
    /// As the file spells them, each once.
    std::vector<std::string> textures;
};

MaterialFacts read_material_facts(ByteView mtl);

} // namespace smelt::cryengine
