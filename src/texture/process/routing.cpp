#include "texture/process/routing.hpp"

#include <algorithm>
#include <string_view>

namespace smelt::texture {
namespace {

constexpr int green = 1;

template <typename To>
void route_row(const Route& route, int y, int width, To* out) {
    const auto store = [&](int x, To value) { out[4 * x] = route.inverted ? full_scale<To> - value : value; };
    if (!route.image) {
        for (int x = 0; x < width; ++x) store(x, 0);
        return;
    }
    with_channel_type(route.image->depth(), [&]<typename From>(From) {
        const From* in = route.image->view().row<From>(y) + route.channel;
        for (int x = 0; x < width; ++x) {
            store(x, std::is_same_v<From, To> ? static_cast<To>(in[4 * x]) : from_unit<To>(to_unit(in[4 * x])));
        }
    });
}

} // namespace

Route Route::named(char letter, const Image& image) {
    const auto channel = std::string_view("rgba").find(letter);
    if (channel == std::string_view::npos) return {.inverted = letter == '1'};
    return {&image, static_cast<int>(channel)};
}

Image route_channels(Extent extent, const std::array<Route, 4>& routes) {
    Depth depth = Depth::U8;
    for (const Route& route : routes) depth = route.image ? std::max(depth, route.image->depth()) : depth;
    Image image(extent, depth);
    with_channel_type(depth, [&]<typename To>(To) {
        for_each_band(extent, [&](int begin, int end) {
            for (int y = begin; y < end; ++y) {
                for (int c = 0; c < 4; ++c) route_row(routes[c], y, extent.width, image.row<To>(y) + c);
            }
        });
    });
    return image;
}

Image Swizzle::apply(const Image& image) const {
    std::array<Route, 4> routes;
    for (std::size_t c = 0; c < routes.size(); ++c) {
        routes[c] = Route::named(letters[c], image);
        if (routes[c].image && routes[c].channel == green) routes[c].inverted = flip_green;
    }
    return route_channels(image.extent(), routes);
}

} // namespace smelt::texture
