// Optional C++17 wrappers for smelt.h: they release what they hold, and throw nothing.

#pragma once

#include "smelt.h"

#include <memory>
#include <utility>

namespace smelt::rt {

/// A product with its view. Check it before use; `status()` says what went wrong.
template <typename View>
class Loaded {
public:
    Loaded() = default;
    Loaded(Loaded&& other) noexcept { swap(other); }
    Loaded& operator=(Loaded&& other) noexcept { return swap(other), *this; }
    ~Loaded() {
        for (SmeltBlob& blob : blobs_) smelt_release(store_, &blob);
    }

    explicit operator bool() const { return status_.code == SMELT_OK; }
    SmeltStatus status() const { return status_; }
    const View& operator*() const { return view_; }
    const View* operator->() const { return &view_; }

private:
    friend class Store;

    void swap(Loaded& other) noexcept {
        std::swap(store_, other.store_);
        std::swap(status_, other.status_);
        std::swap(view_, other.view_);
        std::swap(blobs_, other.blobs_);
    }

    const SmeltStore* store_ = nullptr;
    SmeltStatus status_{SMELT_NOT_FOUND, "nothing was loaded"};
    View view_{};
    /// The file, and what was decoded from it.
    SmeltBlob blobs_[2]{};
};

/// It must outlive what it loads.
class Store {
public:
    explicit Store(const SmeltAllocator* allocator = nullptr, const SmeltFileReader* reader = nullptr) {
        SmeltStore* store = nullptr;
        smelt_store_create(&store, allocator, reader);
        store_.reset(store);
    }

    /// False if there was no memory for it.
    explicit operator bool() const { return store_ != nullptr; }
    SmeltStore* get() const { return store_.get(); }

    SmeltStatus mount_pack(const char* path) { return smelt_mount_pack(get(), path); }
    SmeltStatus mount_folder(const char* path) { return smelt_mount_folder(get(), path); }

    Loaded<SmeltBlob> bytes(const char* name) const {
        return load<SmeltBlob>(name, [](SmeltBlob* view, const void* bytes, size_t size) {
            *view = {bytes, size, nullptr};
            return SmeltStatus{SMELT_OK, ""};
        });
    }

    Loaded<const SmeltSkeleton*> skeleton(const char* name) const {
        return load<const SmeltSkeleton*>(name, smelt_skeleton_open);
    }
    Loaded<const SmeltMaterial*> material(const char* name) const {
        return load<const SmeltMaterial*>(name, smelt_material_open);
    }
    Loaded<SmeltClip> clip(const char* name) const { return load<SmeltClip>(name, smelt_clip_open); }
    Loaded<SmeltClipSet> clip_set(const char* name) const { return load<SmeltClipSet>(name, smelt_clip_set_open); }

    Loaded<SmeltMeshView> mesh(const char* name) const {
        auto loaded = load<SmeltMeshView>(name, [&](SmeltMeshView* view, const void* bytes, size_t size) {
            return smelt_mesh_open(view, get(), bytes, size);
        });
        loaded.blobs_[1] = std::exchange(loaded.view_.decoded, {});
        return loaded;
    }

    Loaded<SmeltTexture> texture(const char* name, const SmeltMipChoice* choice = nullptr) const {
        Loaded<SmeltTexture> loaded;
        loaded.store_ = get();
        loaded.status_ = smelt_load_texture(get(), name, choice, &loaded.view_);
        loaded.blobs_[0] = std::exchange(loaded.view_.blob, {});
        return loaded;
    }

private:
    template <typename View, typename Open>
    Loaded<View> load(const char* name, const Open& open) const {
        Loaded<View> loaded;
        loaded.store_ = get();
        loaded.status_ = smelt_load(get(), name, &loaded.blobs_[0]);
        if (loaded) loaded.status_ = open(&loaded.view_, loaded.blobs_[0].bytes, loaded.blobs_[0].size);
        return loaded;
    }

    std::unique_ptr<SmeltStore, void (*)(SmeltStore*)> store_{nullptr, smelt_store_destroy};
};

/// The items that a range of an opened file leads to, for a range-based `for`.
template <typename T>
class Items {
public:
    Items(const void* file, SmeltRange range) : first_(SMELT_ITEMS(T, file, range)), count_(range.count) {}

    const T* begin() const { return first_; }
    const T* end() const { return first_ + count_; }
    size_t size() const { return count_; }
    const T& operator[](size_t index) const { return first_[index]; }

private:
    const T* first_;
    size_t count_;
};

} // namespace smelt::rt
