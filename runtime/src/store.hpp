#pragma once

#include "pack.hpp"
#include "texture_pack.hpp"

namespace smelt::runtime {

/// Something mounted: a pack of either kind, a folder, or one product that came over the network.
struct Layer {
    explicit Layer(const SmeltAllocator& allocator)
        : pack(allocator), textures(allocator), path(allocator), bytes(allocator) {}

    enum class Kind { Pack, TexturePack, Folder, Product };

    Kind kind = Kind::Pack;
    Layer* below = nullptr;
    /// The pack that a patch goes back to. What a patch removes is only gone from its own family.
    const Layer* family = this;
    PackFile file;
    Pack pack;
    TexturePack textures;
    /// With its NUL: the folder's, or the product's name.
    Memory path;
    Memory bytes;
};

/// A product, found and held open.
class Located {
public:
    explicit Located(const SmeltStore& store);
    Located(const Located&) = delete;
    Located& operator=(const Located&) = delete;
    ~Located();

    /// Call it once.
    SmeltStatus find(KeyKind kind, const char* key);

    const SmeltEntry& entry() const { return record_.entry; }
    const Layer* layer() const { return layer_; }

    bool can_view() const { return layer_->kind == Layer::Kind::Pack && layer_->pack.can_view(record_); }
    SmeltStatus view(std::uint64_t offset, std::uint64_t size, const std::uint8_t*& entry) const {
        return layer_->pack.view(record_, offset, size, entry);
    }
    SmeltStatus read(std::uint64_t offset, void* buffer, std::size_t size) const;

private:
    SmeltStatus find_topmost(KeyKind kind, const char* key);
    SmeltStatus find_in(const Layer& layer, KeyKind kind, const char* key);
    SmeltStatus find_texture(const TexturePack& textures, const char* name);
    SmeltStatus read_texture(std::uint64_t offset, void* buffer, std::size_t size) const;
    SmeltStatus open_loose(const Layer& folder, const char* name, std::uint64_t& size);

    const SmeltStore& store_;
    const Layer* layer_ = nullptr;
    PackRecord record_;
    void* file_ = nullptr;
    const PackedTexture* texture_ = nullptr;
    /// The texture as a file, once part of it has been read.
    mutable Memory dds_;
};

/// Puts a product above all that is mounted, in place of an earlier one of that name. Takes the bytes.
SmeltStatus override_product(SmeltStore& store, const char* name, Memory& bytes);

} // namespace smelt::runtime

struct SmeltStore {
    SmeltAllocator allocator;
    SmeltFileReader reader;
    bool maps_packs;
    smelt::runtime::Layer* top = nullptr;
};
