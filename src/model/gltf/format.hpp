#pragma once

// What reading and writing glTF agree on.

#include "model/scene.hpp"

namespace smelt::model::gltf {

/// The type of an accessor's numbers.
enum class Component { Int8 = 5120, Uint8 = 5121, Int16 = 5122, Uint16 = 5123, Uint32 = 5125, Float = 5126 };

/// In the order of material::AlphaMode, material::Wrap, Light::Kind, Track::Path and Track::Interpolation.
constexpr std::array<std::string_view, 3> alpha_modes{"OPAQUE", "MASK", "BLEND"};
constexpr std::array<int, 3> wrap_modes{10497, 33071, 33648};
constexpr std::array<std::string_view, 3> light_kinds{"directional", "point", "spot"};
constexpr std::array<std::string_view, 4> track_paths{"translation", "rotation", "scale", "weights"};
constexpr std::array<std::string_view, 3> interpolations{"STEP", "LINEAR", "CUBICSPLINE"};

/// JOINTS_n and WEIGHTS_n hold this many for each vertex.
constexpr std::size_t influences_per_set = 4;

/// What glTF has no place for stands in `extras`, under this key. Other tools copy extras and renumber everything
/// else, so these notes count only in a file that still names Smelt as its generator.
constexpr const char* notes_key = "smelt";
constexpr std::string_view generator = "Smelt";

struct Chunks {
    std::string_view json;
    /// Empty if there is none.
    ByteView binary;
};

bool is_glb(ByteView file);

/// Throws Error if the container is damaged.
Chunks split_glb(ByteView file);
Bytes join_glb(const Chunks& chunks);

bool is_data_uri(std::string_view uri);
Bytes decode_data_uri(std::string_view uri);

/// The URI that spells a path.
std::string percent_encode(std::string_view path);

} // namespace smelt::model::gltf
