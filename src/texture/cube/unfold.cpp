#include "texture/cube/unfold.hpp"

#include "base/error.hpp"
#include "base/portable_math.hpp"
#include "texture/cube/directions.hpp"
#include "texture/read/fixups.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace smelt::texture {
namespace {

struct Net {
    /// In faces.
    Extent shape;
    /// Each face's column and row.
    std::array<std::array<int, 2>, face_count> cells;
    /// Folding a tall cross brings its bottom face round upside down.
    bool last_is_turned = false;
};

constexpr std::array<Net, 4> nets{{
    {{4, 3}, {{{2, 1}, {0, 1}, {1, 0}, {1, 2}, {1, 1}, {3, 1}}}},
    {{3, 4}, {{{2, 1}, {0, 1}, {1, 0}, {1, 2}, {1, 1}, {1, 3}}}, true},
    {{6, 1}, {{{0, 0}, {1, 0}, {2, 0}, {3, 0}, {4, 0}, {5, 0}}}},
    {{1, 6}, {{{0, 0}, {0, 1}, {0, 2}, {0, 3}, {0, 4}, {0, 5}}}},
}};

std::vector<Image> cut_out(PixelView pixels, const Net& net) {
    const int size = pixels.width / net.shape.width;
    std::vector<Image> faces;
    faces.reserve(face_count);
    for (const auto [column, row] : net.cells) faces.push_back(crop(pixels, column * size, row * size, {size, size}));
    constexpr int half_turn = 3;
    if (net.last_is_turned) faces.back() = apply_orientation(std::move(faces.back()), half_turn);
    return faces;
}

/// The panorama's middle looks along +Z, with +X to its right and +Y at its top.
std::vector<Image> project(PixelView panorama, const Filtering& filtering) {
    const auto texel_at = [&](int x, int y) {
        const std::size_t index =
            static_cast<std::size_t>(resolve_edge(y, panorama.height, Wrap::Clamp)) * panorama.width +
            resolve_edge(x, panorama.width, Wrap::Repeat);
        Texel texel;
        load_row({panorama.data + index * bytes_per_pixel(panorama.depth), 1, 1, panorama.depth}, 0, filtering, &texel);
        return texel;
    };
    const auto look = [&](Direction to) {
        const double longitude = portable_atan2_pi(to.x, to.z);
        const double from_top = portable_atan2_pi(std::sqrt(to.x * to.x + to.z * to.z), to.y);
        return bilinear((longitude + 1) / 2 * panorama.width, from_top * panorama.height, texel_at);
    };
    const int size = std::max(1, panorama.width / 4);
    return paint_faces(size, panorama.depth, filtering, [&](int face, int x, int y) {
        // Toward the poles a texel covers many of the panorama's, so one look would miss some.
        const auto at = [&](float right, float down) { return look(direction_at(face, x + right, y + down, size)); };
        return ((at(0.25f, 0.25f) + at(0.75f, 0.25f)) + (at(0.25f, 0.75f) + at(0.75f, 0.75f))) / 4;
    });
}

} // namespace

std::vector<Image> cube_faces(PixelView pixels, const Filtering& filtering) {
    const int unit = std::gcd(pixels.width, pixels.height);
    const Extent shape{pixels.width / unit, pixels.height / unit};
    if (shape == Extent{2, 1}) return project(pixels, filtering);
    const auto net = std::ranges::find(nets, shape, &Net::shape);
    if (net != nets.end()) return cut_out(pixels, *net);
    throw Error(fmt::format("shape = \"cube\" can't go with an image of {}x{}, which is {}:{}", pixels.width,
                            pixels.height, shape.width, shape.height),
                "use a 4:3 or 3:4 cross, a 6:1 or 1:6 strip, a 2:1 panorama, or six `files`");
}

} // namespace smelt::texture
