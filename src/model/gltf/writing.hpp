#pragma once

// The steps from a scene to a GLB.

#include "model/gltf/format.hpp"

#include <nlohmann/json.hpp>

#include <set>
#include <utility>

namespace smelt::model::gltf {

using Json = nlohmann::json;

/// What a buffer view is bound as.
enum class Target { None = 0, Vertices = 34962, Indices = 34963 };

template <typename T>
ByteView bytes_of(const std::vector<T>& items) {
    return {reinterpret_cast<const std::uint8_t*>(items.data()), items.size() * sizeof(T)};
}

/// A GLB that is being written.
class Output {
public:
    Json root = Json::object();

    /// Appends to a list at the top, and returns the index.
    int add(const char* list, Json item);
    int add_view(ByteView bytes, Target target = Target::None);
    /// Of `count` items of `width` numbers. Without bytes they are zeros.
    int add_accessor(ByteView bytes, Component component, std::size_t width, std::size_t count, Target target);

    template <std::size_t N>
    int add_vectors(const std::vector<std::array<float, N>>& items, Target target) {
        return add_accessor(bytes_of(items), Component::Float, N, items.size(), target);
    }

    Json& accessor(int index) { return root["accessors"][index]; }

    /// Declares an extension, and returns its object within `owner`.
    Json& extend(Json& owner, const std::string& extension);

    /// Declares one that a reader cannot do without.
    void require(const std::string& extension);

    Bytes finish();

private:
    Bytes binary_;
    std::set<std::string> extensions_, required_;
};

/// Smelt's notes on an object, made when first asked for.
Json& notes_on(Json& object);

/// As members of its `extras`. This comes before any note.
void write_properties(const Properties& properties, Json& object);

/// Scaled to a length of one unless it is that already, as nearly as floats come; zero becomes `fallback`.
void make_unit(std::span<float> direction, std::span<const float> fallback);

/// With the images.
void write_materials(const Scene& scene, Output& output);

/// Returns each mesh's index. glTF has no place for a mesh without triangles, so that gets `none`.
std::vector<int> write_meshes(const Scene& scene, Output& output);

/// With skins, lights and cameras. Nodes keep their indices.
void write_nodes(const Scene& scene, const std::vector<int>& meshes, Output& output);

void write_clips(const Scene& scene, const std::vector<int>& meshes, Output& output);

} // namespace smelt::model::gltf
