#include "texture/cube/directions.hpp"

#include "base/parallel.hpp"

#include <algorithm>

namespace smelt::texture {
namespace {

struct FaceAxes {
    Direction outward;
    Direction right;
    Direction down;
};

constexpr std::array<FaceAxes, face_count> axes{{
    {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}},
    {{-1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
    {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}},
    {{0, -1, 0}, {1, 0, 0}, {0, 0, -1}},
    {{0, 0, 1}, {1, 0, 0}, {0, -1, 0}},
    {{0, 0, -1}, {-1, 0, 0}, {0, -1, 0}},
}};

/// In texels from a face's corner.
struct FacePoint {
    int face;
    float x;
    float y;
};

FacePoint locate(Direction to, int size) {
    const float x = std::abs(to.x), y = std::abs(to.y), z = std::abs(to.z);
    const int face = x >= y && x >= z ? (to.x < 0) : y >= z ? 2 + (to.y < 0) : 4 + (to.z < 0);
    const float half = 0.5f * size, scale = half / to.dot(axes[face].outward);
    return {face, half + to.dot(axes[face].right) * scale, half + to.dot(axes[face].down) * scale};
}

} // namespace

Direction direction_at(int face, float x, float y, int size) {
    return axes[face].outward + axes[face].right * (2 * x / size - 1) + axes[face].down * (2 * y / size - 1);
}

CubeSampler::CubeSampler(std::span<const PixelView> faces, const Filtering& filtering)
    : size_(faces.front().width), texels_(face_count * extent_of(faces.front()).area()) {
    for (int row = 0; row < face_count * size_; ++row) {
        load_row(faces[row / size_], row % size_, filtering, &texels_[static_cast<std::size_t>(row) * size_]);
    }
}

Texel CubeSampler::at_or_beyond(int face, int x, int y) const {
    if (x >= 0 && y >= 0 && x < size_ && y < size_) return at(face, x, y);
    const FacePoint point = locate(direction_at(face, x + 0.5f, y + 0.5f, size_), size_);
    const auto index = [&](float position) { return std::clamp(static_cast<int>(position), 0, size_ - 1); };
    return at(point.face, index(point.x), index(point.y));
}

Texel CubeSampler::sample(Direction direction) const {
    const FacePoint point = locate(direction, size_);
    return bilinear(point.x, point.y, [&](int x, int y) { return at_or_beyond(point.face, x, y); });
}

std::vector<Image> paint_faces(int size, Depth depth, const Filtering& filtering,
                               const std::function<Texel(int, int, int)>& texel_at) {
    std::vector<Image> faces(face_count);
    for (Image& face : faces) face = Image({size, size}, depth);
    parallel_for(face_count * size, 1, [&](std::size_t row, std::size_t) {
        const int face = static_cast<int>(row) / size, y = static_cast<int>(row) % size;
        std::vector<Texel> texels(size);
        for (int x = 0; x < size; ++x) texels[x] = texel_at(face, x, y);
        store_row(texels.data(), filtering, faces[face], y);
    });
    return faces;
}

} // namespace smelt::texture
