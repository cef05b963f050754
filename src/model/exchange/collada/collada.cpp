// Collada 1.4 and 1.5.

#include "model/exchange/collada/clips.hpp"
#include "model/exchange/formats.hpp"
#include "model/space.hpp"

#include <fmt/core.h>

namespace smelt::model::exchange {
namespace {

using namespace collada;

/// X up, with the right towards -Y.
constexpr Axes x_up{{1, 0, 2}, {-1, 1, 1}};

Axes read_axes(Element asset) {
    const std::string_view up = content(asset.child("up_axis"));
    if (is_keyword(up, "x_up")) return x_up;
    if (is_keyword(up, "z_up")) return z_up;
    if (up.empty() || is_keyword(up, "y_up")) return {};
    throw Error("unknown up axis " + quote(up), "choose from X_UP, Y_UP, Z_UP");
}

double read_metres(Element asset) {
    const std::string_view text = attribute(asset.child("unit"), "meter");
    const double metres = text.empty() ? 1 : parse_number(text);
    if (metres <= 0) throw Error("the unit must be above zero");
    return metres;
}

/// Any element may have an <asset> of its own.
void warn_of_other_spaces(Document& document, const Axes& axes, double metres) {
    const Element other = document.root().find_node([&](Element asset) {
        return is(asset, "asset") && ((asset.child("up_axis") && read_axes(asset) != axes) ||
                                      (asset.child("unit") && read_metres(asset) != metres));
    });
    if (other) {
        document.warn(
            fmt::format("a <{}> has a unit or an up axis of its own, and is given the file's", other.parent().name()));
    }
}

Element find_visual_scene(Document& document) {
    const Element instance = document.root().child("scene").child("instance_visual_scene");
    const std::vector<Element>& all = document.all("visual_scene");
    if (instance && all.size() != 1) return document.require(instance, "url", "visual_scene");
    return all.empty() ? Element() : all.front();
}

} // namespace

bool is_collada(ByteView file) {
    // pugixml keeps what it had parsed when the text broke off.
    constexpr std::size_t enough = 16 << 10;
    pugi::xml_document opening;
    opening.load_buffer(file.data(), std::min(file.size(), enough));
    return is(opening.document_element(), "COLLADA");
}

Scene read_collada(ByteView file, const ImportHost& host) {
    Document document(file, host);
    const Element asset = document.root().child("asset"), visual_scene = find_visual_scene(document);
    const Axes axes = document.within(asset.child("up_axis"), [&] { return read_axes(asset); });
    const double metres = document.within(asset.child("unit"), [&] { return read_metres(asset); });
    warn_of_other_spaces(document, axes, metres);

    Scene scene;
    const Instances instances = read_nodes(document, visual_scene, scene);
    if (scene.nodes.empty()) throw Error("the file has no nodes and no geometry");
    read_clips(document, visual_scene, instances, scene);
    change_space(scene, axes, metres);
    return scene;
}

} // namespace smelt::model::exchange
