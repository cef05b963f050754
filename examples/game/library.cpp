#include "library.hpp"

#include <cstdio>
#include <stdexcept>

namespace game {
namespace {

#include "built_in_shaders.inc"

const std::string vertex_shader = "shaders/lit.vert.glsl", fragment_shader = "shaders/lit.frag.glsl";

template <typename View>
Loaded<View> checked(Loaded<View> loaded) {
    if (!loaded) throw std::runtime_error(loaded.status().message);
    return loaded;
}

std::string_view text_of(const Loaded<SmeltBlob>& file) {
    return {static_cast<const char*>(file->bytes), file->size};
}

} // namespace

bool Library::has(const std::string& name) const {
    SmeltEntry entry;
    return smelt_find(store_.get(), name.c_str(), &entry).code == SMELT_OK;
}

bool Library::refresh(const std::string& name, Slot& slot) {
    try {
        slot.value = slot.load();
        return true;
    } catch (const std::runtime_error& error) {
        std::fprintf(stderr, "%s: %s\n", name.c_str(), error.what());
        return false;
    }
}

template <typename T, typename Load>
const T* Library::get(const std::string& name, const Load& load) {
    if (name.empty()) return nullptr;
    // The type is in the key, since a damaged material could name a mesh as its texture.
    const auto [entry, is_new] = slots_.try_emplace(name + '\n' + typeid(T).name());
    if (is_new) {
        entry->second.load = [name, load] { return std::shared_ptr<const T>(new T(load(name.c_str()))); };
        if (!refresh(name, entry->second)) ++failures_;
        if (!has(name)) on_missing_(name);
    }
    return static_cast<const T*>(entry->second.value.get());
}

const Texture* Library::texture(const std::string& name) {
    return get<Texture>(name,
                        [this](const char* product) { return Texture(*checked(store_.texture(product, &mips_))); });
}

const Model* Library::model(const std::string& name) {
    return get<Model>(name, [this](const char* product) { return Model(checked(store_.mesh(product))); });
}

const SmeltMaterial* Library::material(const std::string& name) {
    const auto* found = get<Loaded<const SmeltMaterial*>>(
        name, [this](const char* product) { return checked(store_.material(product)); });
    return found ? **found : nullptr;
}

const SmeltSkeleton* Library::skeleton(const std::string& name) {
    const auto* found = get<Loaded<const SmeltSkeleton*>>(
        name, [this](const char* product) { return checked(store_.skeleton(product)); });
    return found ? **found : nullptr;
}

const SmeltClip* Library::clip(const std::string& name) {
    const auto* found =
        get<Loaded<SmeltClip>>(name, [this](const char* product) { return checked(store_.clip(product)); });
    return found ? &**found : nullptr;
}

const Program& Library::program() {
    const auto load = [this](const char* fragment) {
        return Program(text_of(checked(store_.bytes(vertex_shader.c_str()))), text_of(checked(store_.bytes(fragment))));
    };
    if (const Program* own = has(fragment_shader) ? get<Program>(fragment_shader, load) : nullptr) return *own;
    if (!built_in_program_)
        built_in_program_ = std::make_unique<Program>(built_in_vertex_shader, built_in_fragment_shader);
    return *built_in_program_;
}

bool Library::reload(const std::string& name) {
    const std::string prefix = (name == vertex_shader ? fragment_shader : name) + '\n';
    const auto slot = slots_.lower_bound(prefix);
    return slot != slots_.end() && slot->first.starts_with(prefix) && refresh(name, slot->second);
}

} // namespace game
