#include "flat/flat.hpp"
#include "model/mesh/mesh.hpp"

#include <cassert>

namespace smelt::model {

Bytes link_mesh(Bytes file, const MeshLinks& links) {
    const flat::Reader reader(file, SMELT_MESH_MAGIC, SMELT_MESH_VERSION);
    auto root = reader.root<SmeltMesh>();
    auto materials = reader.items<SmeltMeshMaterial>(root.materials);
    assert(links.materials.size() == materials.size());

    std::string texts;
    const auto add_text = [&](const std::string& text) {
        const SmeltText range{static_cast<std::uint32_t>(file.size() + texts.size()),
                              static_cast<std::uint32_t>(text.size())};
        texts += text + '\0';
        return range;
    };
    root.skeleton = add_text(links.skeleton);
    for (std::size_t i = 0; i < materials.size(); ++i) materials[i].product = add_text(links.materials[i]);
    const std::size_t size = file.size() + texts.size();
    if (size >= UINT32_MAX) throw Error("the product would be larger than 4 GiB", "split the source");
    root.header.size = size;

    file.reserve(size);
    append(file, as_bytes(texts));
    std::memcpy(file.data(), &root, sizeof root);
    std::ranges::copy(std::as_bytes(std::span(materials)),
                      reinterpret_cast<std::byte*>(file.data() + root.materials.offset));
    return file;
}

bool is_mesh(ByteView file) {
    return flat::has_magic(file, SMELT_MESH_MAGIC);
}

} // namespace smelt::model
