// Finding and reading products.

#include "store.hpp"

namespace smelt::runtime {
namespace {

/// A name from a file, such as a material's texture, mustn't lead out of a folder.
bool stays_inside(const char* name) {
    for (;; ++name) {
        const std::size_t size = std::strcspn(name, "/\\");
        if (size == 0 || (size == 2 && name[0] == '.' && name[1] == '.')) return false;
        name += size;
        if (*name == 0) return true;
    }
}

/// Whether a patch above the layer, of its family, has removed that name.
bool is_removed_above(const SmeltStore& store, const Layer& layer, const char* name) {
    for (const Layer* above = store.top; above != &layer; above = above->below) {
        PackRecord record;
        if (above->family == layer.family && !above->pack.find(KeyKind::Name, name, record).code && record.is_removed())
            return true;
    }
    return false;
}

} // namespace

const char* type_by_extension(const char* name) {
    static constexpr struct {
        const char *extension, *type;
    } types[]{{".dds", "texture"},       {".ktx2", "texture"},   {".mesh", "mesh"},
              {".skeleton", "skeleton"}, {".anim", "animation"}, {".animset", "animation_set"},
              {".material", "material"}, {".spv", "shader"},     {".glsl", "shader"},
              {".essl", "shader"},       {".hlsl", "shader"},    {".msl", "shader"},
              {".wav", "sound"},         {".ogg", "sound"},      {".opus", "sound"}};
    const char* dot = std::strrchr(name, '.');
    for (const auto& [extension, type] : types) {
        if (dot && std::strcmp(dot, extension) == 0) return type;
    }
    return nullptr;
}

Located::Located(const SmeltStore& store) : store_(store), dds_(store.allocator) {}

Located::~Located() {
    if (file_) store_.reader.close(store_.reader.user, file_);
}

SmeltStatus Located::open_loose(const Layer& folder, const char* name, std::uint64_t& size) {
    if (!stays_inside(name)) return not_found;
    const std::size_t folder_size = folder.path.size(), name_size = std::strlen(name) + 1;
    Memory path(store_.allocator);
    if (const SmeltStatus status = path.allocate(folder_size + name_size); status.code) return status;
    std::memcpy(path.data(), folder.path.data(), folder_size);
    path.data()[folder_size - 1] = '/';
    std::memcpy(path.data() + folder_size, name, name_size);
    file_ = store_.reader.open(store_.reader.user, reinterpret_cast<const char*>(path.data()), &size);
    return file_ ? ok : not_found;
}

SmeltStatus Located::find_texture(const TexturePack& textures, const char* name) {
    texture_ = textures.find(name);
    if (!texture_) return not_found;
    DagorTexture texture;
    const SmeltStatus status = texture_->describe(texture);
    if (!status.code)
        record_.entry = {texture_->product, "texture", "", "", 0, texture.header_size() + texture.texels_size()};
    return status;
}

SmeltStatus Located::find_in(const Layer& layer, KeyKind kind, const char* key) {
    if (layer.kind == Layer::Kind::Pack) {
        const SmeltStatus status = layer.pack.find(kind, key, record_);
        const bool is_gone =
            !status.code && (record_.is_removed() || is_removed_above(store_, layer, record_.entry.name));
        return is_gone ? not_found : status;
    }
    if (kind != KeyKind::Name) return not_found;
    if (layer.kind == Layer::Kind::TexturePack) return find_texture(layer.textures, key);
    std::uint64_t size = layer.bytes.size();
    if (layer.kind == Layer::Kind::Folder) {
        if (const SmeltStatus status = open_loose(layer, key, size); status.code) return status;
    } else if (std::strcmp(reinterpret_cast<const char*>(layer.path.data()), key) != 0) {
        return not_found;
    }
    const char* type = type_by_extension(key);
    record_.entry = {key, type ? type : "", "", "", 0, size};
    return ok;
}

SmeltStatus Located::find_topmost(KeyKind kind, const char* key) {
    texture_ = nullptr;
    for (layer_ = store_.top; layer_; layer_ = layer_->below) {
        if (const SmeltStatus status = find_in(*layer_, kind, key); status.code != SMELT_NOT_FOUND) return status;
    }
    return not_found;
}

SmeltStatus Located::find(KeyKind kind, const char* key) {
    const SmeltStatus status = find_topmost(kind, key);
    // What hides a packed texture does so however that was asked for.
    return texture_ && std::strcmp(texture_->product, key) != 0 ? find_topmost(kind, texture_->product) : status;
}

SmeltStatus Located::read_texture(std::uint64_t offset, void* buffer, std::size_t size) const {
    if (size == entry().size) return layer_->textures.read_dds(*texture_, static_cast<std::uint8_t*>(buffer));
    if (!dds_.data()) {
        Memory file(store_.allocator);
        SmeltStatus status = file.allocate(entry().size);
        if (!status.code) status = layer_->textures.read_dds(*texture_, file.data());
        if (status.code) return status;
        dds_.swap(file);
    }
    std::memcpy(buffer, dds_.data() + offset, size);
    return ok;
}

SmeltStatus Located::read(std::uint64_t offset, void* buffer, std::size_t size) const {
    if (offset > entry().size || size > entry().size - offset) return truncated;
    if (size == 0) return ok;
    if (layer_->kind == Layer::Kind::Pack)
        return layer_->pack.read(record_, offset, static_cast<std::uint8_t*>(buffer), size);
    if (texture_) return read_texture(offset, buffer, size);
    if (file_) return store_.reader.read(store_.reader.user, file_, offset, buffer, size) ? ok : cant_read;
    std::memcpy(buffer, layer_->bytes.data() + offset, size);
    return ok;
}

} // namespace smelt::runtime

using namespace smelt::runtime;

namespace {

SmeltStatus find_entry(const SmeltStore& store, KeyKind kind, const char* key, SmeltEntry& entry) {
    Located product(store);
    const SmeltStatus status = product.find(kind, key);
    entry = status.code ? SmeltEntry{} : product.entry();
    return status;
}

} // namespace

SmeltStatus smelt_find(const SmeltStore* store, const char* name, SmeltEntry* entry) {
    return find_entry(*store, KeyKind::Name, name, *entry);
}

SmeltStatus smelt_find_id(const SmeltStore* store, const char* id, SmeltEntry* entry) {
    return find_entry(*store, KeyKind::Id, id, *entry);
}

SmeltStatus smelt_list(const SmeltStore* store, void (*visit)(void* user, const SmeltEntry* entry), void* user) {
    for (const Layer* layer = store->top; layer; layer = layer->below) {
        for (std::uint32_t index = 0; index < layer->pack.header().entries; ++index) {
            PackRecord record;
            Located winner(*store);
            SmeltStatus status = layer->pack.at(index, record);
            if (!status.code) status = winner.find(KeyKind::Name, record.entry.name);
            if (status.code && status.code != SMELT_NOT_FOUND) return status;
            if (winner.layer() == layer) visit(user, &record.entry);
        }
        for (const PackedTexture& packed : layer->textures) {
            Located winner(*store);
            const SmeltStatus status = winner.find(KeyKind::Name, packed.product);
            if (status.code && status.code != SMELT_UNSUPPORTED) return status;
            if (!status.code && winner.layer() == layer) visit(user, &winner.entry());
        }
    }
    return ok;
}

SmeltStatus smelt_load(const SmeltStore* store, const char* name, SmeltBlob* blob) {
    *blob = {};
    Located product(*store);
    SmeltStatus status = product.find(KeyKind::Name, name);
    if (status.code) return status;
    const std::uint64_t size = product.entry().size;
    if (const std::uint8_t* bytes = nullptr; product.can_view()) {
        if (status = product.view(0, size, bytes); status.code) return status;
        if (reinterpret_cast<std::uintptr_t>(bytes) % entry_alignment == 0)
            return *blob = {bytes, static_cast<std::size_t>(size), nullptr}, ok;
    }
    Memory memory(store->allocator);
    status = memory.allocate(size);
    if (!status.code) status = product.read(0, memory.data(), memory.size());
    if (!status.code) *blob = memory.give_away();
    return status;
}

void smelt_release(const SmeltStore* store, SmeltBlob* blob) {
    if (blob->owned) release_blob(store->allocator, *blob);
    *blob = {};
}

SmeltStatus smelt_read(const SmeltStore* store, const char* name, uint64_t offset, void* buffer, size_t size) {
    Located product(*store);
    const SmeltStatus status = product.find(KeyKind::Name, name);
    return status.code ? status : product.read(offset, buffer, size);
}
