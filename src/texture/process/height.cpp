#include "texture/process/height.hpp"

#include <cmath>
#include <utility>

namespace smelt::texture {
namespace {

template <typename Channel>
float height_of(const Channel* pixel) {
    return (to_unit(pixel[0]) + to_unit(pixel[1]) + to_unit(pixel[2])) / 3;
}

/// One row's heights, with one more from beyond each end.
template <typename Channel>
std::vector<float> heights_around(PixelView pixels, int position, const Edges& edges) {
    std::vector<float> row(pixels.width + 2, height_of(edges.border_color.data()));
    const int y = resolve_edge(position, pixels.height, edges.y);
    for (int i = 0; i < pixels.width + 2 && y < pixels.height; ++i) {
        const int x = resolve_edge(i - 1, pixels.width, edges.x);
        if (x < pixels.width) row[i] = height_of(pixels.row<Channel>(y) + 4 * x);
    }
    return row;
}

template <typename Channel>
void fill_band(PixelView heights, float relief, const Edges& edges, int begin, int end, Image& normals) {
    std::vector<float> above;
    auto here = heights_around<Channel>(heights, begin - 1, edges);
    auto below = heights_around<Channel>(heights, begin, edges);
    for (int y = begin; y < end; ++y) {
        above = std::exchange(here, std::exchange(below, heights_around<Channel>(heights, y + 1, edges)));
        for (int x = 0; x < heights.width; ++x) {
            // Sobel's operator, which smooths across each slope and so hides the steps of 8-bit heights.
            const auto column = [&](int i) { return above[i] + 2 * here[i] + below[i]; };
            const auto line = [&](const std::vector<float>& row) { return row[x] + 2 * row[x + 1] + row[x + 2]; };
            const float right = (column(x) - column(x + 2)) * relief / 8;
            const float up = (line(below) - line(above)) * relief / 8;
            const float half_unit = 0.5f / std::sqrt(right * right + up * up + 1);

            Channel* out = normals.row<Channel>(y) + 4 * x;
            out[0] = from_unit<Channel>(0.5f + right * half_unit);
            out[1] = from_unit<Channel>(0.5f + up * half_unit);
            out[2] = from_unit<Channel>(0.5f + half_unit);
            out[3] = heights.row<Channel>(y)[4 * x + 3];
        }
    }
}

} // namespace

Image normals_from_height(PixelView heights, double relief, const Edges& edges) {
    Image normals(extent_of(heights), heights.depth);
    with_channel_type(heights.depth, [&]<typename Channel>(Channel) {
        for_each_band(normals.extent(), [&](int begin, int end) {
            fill_band<Channel>(heights, static_cast<float>(relief), edges, begin, end, normals);
        });
    });
    return normals;
}

} // namespace smelt::texture
