#pragma once

#include "gpu.hpp"

#include <functional>
#include <map>
#include <memory>
#include <string>

namespace game {

struct Model {
    explicit Model(Loaded<SmeltMeshView> loaded) : view(std::move(loaded)), gpu(*view) {}

    Loaded<SmeltMeshView> view;
    Mesh gpu;
};

/// Loads each product once, and again when it changes. Ask for them every frame: null stands for one that can't be had,
/// and a pointer lasts until the next `reload`.
class Library {
public:
    /// `on_missing` may get a product built.
    Library(const smelt::rt::Store& store, SmeltMipChoice mips, std::function<void(const std::string&)> on_missing)
        : store_(store), mips_(mips), on_missing_(std::move(on_missing)) {}

    bool has(const std::string& name) const;

    const Texture* texture(const std::string& name);
    const Model* model(const std::string& name);
    const SmeltMaterial* material(const std::string& name);
    const SmeltSkeleton* skeleton(const std::string& name);
    const SmeltClip* clip(const std::string& name);

    /// The project's shaders/lit, or the built-in pair.
    const Program& program();

    /// Returns whether something that is in use was replaced. What fails to load leaves its last good version.
    bool reload(const std::string& name);

    /// How many products couldn't be loaded when they were first asked for.
    int failures() const { return failures_; }

private:
    struct Slot {
        std::function<std::shared_ptr<const void>()> load;
        std::shared_ptr<const void> value;
    };

    template <typename T, typename Load>
    const T* get(const std::string& name, const Load& load);
    static bool refresh(const std::string& name, Slot& slot);

    const smelt::rt::Store& store_;
    SmeltMipChoice mips_;
    std::function<void(const std::string&)> on_missing_;
    std::map<std::string, Slot> slots_;
    std::unique_ptr<Program> built_in_program_;
    int failures_ = 0;
};

} // namespace game
