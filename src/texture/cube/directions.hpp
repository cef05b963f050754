#pragma once

// The cube map convention that Direct3D, OpenGL and Vulkan share: faces +X, -X, +Y, -Y, +Z, -Z, each from its top left.

#include "texture/filter/working_space.hpp"

#include <cmath>

namespace smelt::texture {

constexpr int face_count = 6;

struct Direction {
    float x = 0;
    float y = 0;
    float z = 0;

    Direction operator+(Direction other) const { return {x + other.x, y + other.y, z + other.z}; }
    Direction operator*(float factor) const { return {x * factor, y * factor, z * factor}; }
    float dot(Direction other) const { return x * other.x + y * other.y + z * other.z; }
    Direction cross(Direction other) const {
        return {y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x};
    }
    Direction unit() const { return *this * (1 / std::sqrt(dot(*this))); }
};

/// The point on the cube of side 2 at (x, y), in texels from the corner of a face that is `size` across.
Direction direction_at(int face, float x, float y, int size);

/// A cube map in linear light, to look things up in.
class CubeSampler {
public:
    /// Six square faces of one size.
    CubeSampler(std::span<const PixelView> faces, const Filtering& filtering);

    int size() const { return size_; }
    Texel at(int face, int x, int y) const { return texels_[(static_cast<std::size_t>(face) * size_ + y) * size_ + x]; }

    /// Bilinear, across the seams too.
    Texel sample(Direction direction) const;

private:
    Texel at_or_beyond(int face, int x, int y) const;

    int size_;
    std::vector<Texel> texels_;
};

/// Makes a cube map from `texel_at(face, x, y)`, which works in linear light, on several threads.
std::vector<Image> paint_faces(int size, Depth depth, const Filtering& filtering,
                               const std::function<Texel(int face, int x, int y)>& texel_at);

/// Blends the four texels around (x, y), where texels' centres lie at halves. `texel_at` may be asked one beyond an
/// edge.
Texel bilinear(float x, float y, const auto& texel_at) {
    const float left = std::floor(x - 0.5f), top = std::floor(y - 0.5f);
    const auto across = [&](int row) {
        const Texel first = texel_at(static_cast<int>(left), row);
        return first + (texel_at(static_cast<int>(left) + 1, row) - first) * (x - 0.5f - left);
    };
    const Texel upper = across(static_cast<int>(top));
    return upper + (across(static_cast<int>(top) + 1) - upper) * (y - 0.5f - top);
}

} // namespace smelt::texture
