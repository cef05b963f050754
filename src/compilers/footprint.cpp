#include "compilers/footprint.hpp"

#include "flat/flat.hpp"
#include "os/files.hpp"
#include "texture/container/container.hpp"

namespace smelt::compilers {

Footprint footprint_of(const std::string& path) {
    const auto file = os::InputFile::if_present(path);
    if (!file) return {};
    if (const auto layout = texture::peek_texture(std::bind_front(&os::InputFile::read_at, &*file)))
        return {file->size(), layout->total_size()};
    Footprint footprint{file->size(), file->size()};
    const Bytes start = file->read_at(0, sizeof(SmeltMesh));
    if (start.size() < sizeof(SmeltMesh) || !flat::has_magic(start, SMELT_MESH_MAGIC)) return footprint;
    const auto mesh = ByteReader(start).read<SmeltMesh>();
    for (const SmeltBuffer& buffer : {mesh.vertices, mesh.indices, mesh.morphs, mesh.meshlets})
        footprint.memory += std::uint64_t{buffer.size} - std::min(buffer.size, buffer.bytes.count);
    return footprint;
}

} // namespace smelt::compilers
