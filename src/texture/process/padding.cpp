// Pull-push interpolation (Gortler et al., "The Lumigraph"): sums of the visible colours go down a pyramid, and come
// back up into the holes.

#include "texture/process/padding.hpp"

#include "texture/filter/resample.hpp"

namespace smelt::texture {
namespace {

/// A mean colour in the first three lanes, and in the last how much of the cell was visible.
struct Cells {
    Extent extent;
    std::vector<Texel> texels;

    Texel& at(int x, int y) { return texels[static_cast<std::size_t>(y) * extent.width + x]; }
};

Texel premultiplied(Texel cell) {
    return Texel{cell[0], cell[1], cell[2], 1} * cell[3];
}

Texel straight(Texel sum, float visible) {
    return sum[3] > 0 ? Texel{sum[0] / sum[3], sum[1] / sum[3], sum[2] / sum[3], visible} : Texel{};
}

/// `fine(x, y)` gives a cell of the level above.
Cells pull(Extent from, const auto& fine) {
    Cells coarse{{(from.width + 1) / 2, (from.height + 1) / 2}};
    coarse.texels.resize(coarse.extent.area());
    for_each_band(coarse.extent, [&](int begin, int end) {
        for (int y = begin; y < end; ++y) {
            for (int x = 0; x < coarse.extent.width; ++x) {
                const auto child = [&](int right, int down) {
                    return premultiplied(
                        fine(std::min(2 * x + right, from.width - 1), std::min(2 * y + down, from.height - 1)));
                };
                const Texel sum = (child(0, 0) + child(1, 0)) + (child(0, 1) + child(1, 1));
                coarse.at(x, y) = straight(sum, sum[3] / 4);
            }
        }
    });
    return coarse;
}

/// The colour for a hole at (x, y) of the level above: from the visible parts of the four nearest cells if they have
/// any, else from what they were filled with.
Texel push(Cells& coarse, int x, int y, const Edges& edges) {
    const auto neighbour = [](int fine, int size, Wrap wrap) {
        return resolve_edge(fine / 2 + (fine % 2 == 0 ? -1 : 1), size, wrap == Wrap::Repeat ? wrap : Wrap::Clamp);
    };
    const int other_x = neighbour(x, coarse.extent.width, edges.x);
    const int other_y = neighbour(y, coarse.extent.height, edges.y);
    const auto blend = [&](const auto& prepare) {
        return prepare(coarse.at(x / 2, y / 2)) * 9 + prepare(coarse.at(other_x, other_y)) +
               (prepare(coarse.at(other_x, y / 2)) + prepare(coarse.at(x / 2, other_y))) * 3;
    };
    const Texel visible = blend(premultiplied);
    return visible[3] > 0 ? straight(visible, 0) : blend([](Texel cell) { return cell; }) / 16;
}

void for_each_position(Extent extent, const auto& body) {
    for_each_band(extent, [&](int begin, int end) {
        for (int y = begin; y < end; ++y) {
            for (int x = 0; x < extent.width; ++x) body(x, y);
        }
    });
}

template <typename Channel>
void pad(Image& image, float threshold, const Edges& edges) {
    const auto is_visible = [&](const Channel* pixel) { return to_unit(pixel[3]) > threshold; };
    std::vector<Cells> pyramid;
    pyramid.push_back(pull(image.extent(), [&](int x, int y) {
        const Channel* pixel = image.row<Channel>(y) + 4 * x;
        return Texel{to_unit(pixel[0]), to_unit(pixel[1]), to_unit(pixel[2]), is_visible(pixel) ? 1.0f : 0.0f};
    }));
    while (pyramid.back().extent.area() > 1) {
        pyramid.push_back(pull(pyramid.back().extent, [&](int x, int y) { return pyramid.back().at(x, y); }));
    }
    if (pyramid.back().at(0, 0)[3] == 0) return;

    for (; pyramid.size() > 1; pyramid.pop_back()) {
        Cells& fine = pyramid[pyramid.size() - 2];
        for_each_position(fine.extent, [&](int x, int y) {
            if (fine.at(x, y)[3] == 0) fine.at(x, y) = push(pyramid.back(), x, y, edges);
        });
    }
    for_each_position(image.extent(), [&](int x, int y) {
        Channel* pixel = image.row<Channel>(y) + 4 * x;
        if (is_visible(pixel)) return;
        const Texel color = push(pyramid.front(), x, y, edges);
        for (int c = 0; c < 3; ++c) pixel[c] = from_unit<Channel>(color[c]);
    });
}

} // namespace

void pad_color(Image& image, float threshold, const Edges& edges) {
    with_channel_type(image.depth(), [&]<typename Channel>(Channel) { pad<Channel>(image, threshold, edges); });
}

} // namespace smelt::texture
