// Creating a store, and mounting.

#include "store.hpp"

namespace smelt::runtime {
namespace {

SmeltStatus keep_text(Memory& memory, const char* text) {
    const SmeltStatus status = memory.allocate(std::strlen(text) + 1);
    if (!status.code) std::memcpy(memory.data(), text, memory.size());
    return status;
}

template <typename Open>
SmeltStatus mount(SmeltStore& store, Layer::Kind kind, const Open& open) {
    auto* layer = create<Layer>(store.allocator, store.allocator);
    if (!layer) return no_memory;
    layer->kind = kind;
    const SmeltStatus status = open(*layer);
    if (status.code) {
        destroy(store.allocator, layer);
        return status;
    }
    layer->below = std::exchange(store.top, layer);
    return ok;
}

/// A patch also suits a pack that has its changes already.
SmeltStatus join_family(const SmeltStore& store, Layer& layer) {
    const SmeltPackHeader& header = layer.pack.header();
    if (header.base == 0 || header.base == empty_identity) return ok;
    for (const Layer* other = store.top; other; other = other->below) {
        const std::uint64_t identity = other->pack.header().identity;
        if (other->kind != Layer::Kind::Pack || (identity != header.base && identity != header.identity)) continue;
        layer.family = other->family;
        return ok;
    }
    return {SMELT_MISMATCH, "the pack that this patch was made against isn't mounted"};
}

template <typename... Where>
SmeltStatus mount_pack(SmeltStore& store, const Where&... where) {
    return mount(store, Layer::Kind::Pack, [&](Layer& layer) {
        if (const SmeltStatus status = layer.file.open(where...); status.code) return status;
        if (TexturePack::is_one(layer.file)) {
            layer.kind = Layer::Kind::TexturePack;
            return layer.textures.open(layer.file);
        }
        const SmeltStatus status = layer.pack.open(layer.file);
        return status.code ? status : join_family(store, layer);
    });
}

} // namespace

SmeltStatus override_product(SmeltStore& store, const char* name, Memory& bytes) {
    for (Layer* layer = store.top; layer && layer->kind == Layer::Kind::Product; layer = layer->below) {
        if (std::strcmp(reinterpret_cast<const char*>(layer->path.data()), name) != 0) continue;
        layer->bytes.swap(bytes);
        return ok;
    }
    return mount(store, Layer::Kind::Product, [&](Layer& layer) {
        layer.bytes.swap(bytes);
        return keep_text(layer.path, name);
    });
}

} // namespace smelt::runtime

using namespace smelt::runtime;

SmeltStatus smelt_store_create(SmeltStore** store, const SmeltAllocator* allocator, const SmeltFileReader* reader) {
    const SmeltAllocator chosen = allocator ? *allocator : default_allocator();
    *store = create<SmeltStore>(chosen, SmeltStore{chosen, reader ? *reader : system_reader(), reader == nullptr});
    return *store ? ok : no_memory;
}

void smelt_store_destroy(SmeltStore* store) {
    if (!store) return;
    while (store->top) destroy(store->allocator, std::exchange(store->top, store->top->below));
    destroy(store->allocator, store);
}

SmeltStatus smelt_mount_pack(SmeltStore* store, const char* path) {
    return store->maps_packs ? mount_pack(*store, path) : mount_pack(*store, path, store->reader);
}

SmeltStatus smelt_mount_memory(SmeltStore* store, const void* bytes, size_t size) {
    return mount_pack(*store, bytes, size);
}

SmeltStatus smelt_mount_descriptor(SmeltStore* store, int descriptor, uint64_t offset, uint64_t size) {
    return mount_pack(*store, descriptor, offset, size);
}

SmeltStatus smelt_mount_folder(SmeltStore* store, const char* path) {
    return mount(*store, Layer::Kind::Folder,
                 [&](Layer& layer) { return keep_text(layer.path, *path != 0 ? path : "."); });
}

SmeltStatus smelt_verify(const SmeltStore* store) {
    for (const Layer* layer = store->top; layer; layer = layer->below) {
        const SmeltStatus status = layer->kind == Layer::Kind::Pack ? layer->pack.verify() : layer->textures.verify();
        if (status.code) return status;
    }
    return ok;
}
