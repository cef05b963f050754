#pragma once

#include "model/gltf/field.hpp"
#include "model/gltf/format.hpp"
#include "model/importer.hpp"

#include <tiny_gltf.h>

#include <memory>

namespace smelt::model::gltf {

/// A file's structure, without its buffers' bytes.
struct Document {
    /// Every index in it is in range or, where the file may omit it, `none`; every transform has its proper length.
    /// It lacks buffers and images, which tinygltf would copy, and materials, which are mostly extensions.
    tinygltf::Model model;
    std::shared_ptr<const nlohmann::json> json;
    Field root;
    /// A GLB's own buffer.
    ByteView binary;
    bool is_from_smelt = false;

    /// Smelt's notes on an object of the file.
    Field notes(const Field& object) const { return is_from_smelt ? object["extras"][notes_key] : Field(); }
};

/// Throws Error if the file is broken or requires an extension that isn't supported. `file` outlives the result.
Document parse_document(ByteView file, const ImportHost& host);

/// Throws Error at the first version, extension, index or number that tinygltf would misread or take on trust.
void check_structure(const Field& root, const ImportHost& host);

} // namespace smelt::model::gltf
