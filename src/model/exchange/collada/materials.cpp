// Effects of the common profile, and what the usual exporters add to them.

#include "model/exchange/collada/materials.hpp"

#include "base/text.hpp"
#include "model/exchange/shading.hpp"
#include "model/names.hpp"
#include "model/percent_decode.hpp"

#include <fmt/core.h>

#include <charconv>

namespace smelt::model::exchange::collada {
namespace {

bool is_true(Element element) {
    return content(element) == "1" || is_keyword(content(element), "true");
}

/// "file:///C:/art/a%20b.png" gives "C:/art/a b.png".
std::string path_of(std::string_view url) {
    if (is_keyword(url.substr(0, 5), "file:")) {
        url.remove_prefix(url.substr(5).starts_with("//") ? 7 : 5);
        if (url.starts_with('/') && url.find(':') == 2) url.remove_prefix(1);
    }
    return percent_decode(url);
}

Bytes decode_hex(std::string digits) {
    std::erase_if(digits, [](unsigned char c) { return c <= ' '; });
    Bytes bytes((digits.size() + 1) / 2);
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        const char* pair = &digits[2 * i];
        if (std::from_chars(pair, pair + 2, bytes[i], 16).ptr != pair + 2)
            throw Error("an image's data isn't hexadecimal");
    }
    return bytes;
}

Image read_image(Element element) {
    const Element from = element.child("init_from"),
                  hex = from.child("hex") ? from.child("hex") : element.child("data");
    if (hex) return {.name = name_of(element), .embedded = decode_hex(hex.child_value())};
    const std::string_view url = content(from.child("ref") ? from.child("ref") : from);
    Image image;
    if (!url.empty()) image.paths.push_back(path_of(url));
    // Some exporters write a plain path, whose percent signs are its own.
    if (url.find('%') != url.npos && !url.starts_with("file:") && image.paths[0] != url) image.paths.emplace_back(url);
    return image;
}

material::Wrap read_wrap(Element element) {
    const std::string_view mode = content(element);
    if (mode.starts_with("MIRROR")) return material::Wrap::Mirror;
    return mode == "CLAMP" || mode == "BORDER" ? material::Wrap::Clamp : material::Wrap::Repeat;
}

class EffectReader {
public:
    EffectReader(Document& document, Element instance, Element effect, const UvBindings& bindings, Scene& scene)
        : document_(document), instance_(instance), effect_(effect), bindings_(bindings), scene_(scene) {}

    material::Material read() {
        const Element technique = effect_.child("profile_COMMON").child("technique");
        const Element shader = technique.find_child([](Element child) {
            return is(child, "phong") || is(child, "blinn") || is(child, "lambert") || is(child, "constant");
        });
        if (!shader)
            document_.warn(fmt::format("the effect {} has no common profile, so it is plain", quote(name_of(effect_))));

        // A constant shader shows nothing but its emission.
        const bool is_unlit = is(shader, "constant");
        if (is_unlit) body_.parameters["unlit"].numbers = {1};
        read_color(shader.child(is_unlit ? "emission" : "diffuse"), "base_color", "base_color");
        if (!is_unlit) read_color(shader.child("emission"), "emissive", "emissive");
        read_color(shader.child("specular"), "specular_color", "specular");
        read_texture(shader.child("ambient"), "ambient");
        read_texture(shader.child("reflective"), "reflection");
        const Element bump = descendant(technique, "bump");
        read_texture(bump, attribute(bump, "bumptype") == "HEIGHTFIELD" ? "height" : "normal");
        if (const auto exponent = number_in(value_of(shader.child("shininess"))))
            body_.parameters["roughness"].numbers = {roughness_from_exponent(*exponent)};
        if (const auto ior = number_in(value_of(shader.child("index_of_refraction"))); ior >= 1)
            body_.parameters["ior"].numbers = {static_cast<float>(*ior)};
        read_opacity(shader);
        body_.double_sided = is_double_sided(effect_);
        return body_;
    }

private:
    /// The material may set what its effect declares.
    Element parameter(std::string_view sid) const {
        const Element set = instance_.find_child([&](Element child) { return attribute(child, "ref") == sid; });
        return set ? set
                   : effect_.find_node([&](Element e) { return is(e, "newparam") && attribute(e, "sid") == sid; });
    }

    /// The element that holds a property's numbers.
    Element value_of(Element property) const {
        const Element holder =
            property.child("param") ? parameter(attribute(property.child("param"), "ref")) : property;
        return holder.find_child(
            [](Element e) { return is(e, "color") || std::string_view(e.name()).starts_with("float"); });
    }

    std::optional<Vec4> color_of(Element property) const {
        const std::vector<double> numbers = numbers_in(value_of(property));
        if (numbers.size() < 3) return std::nullopt;
        Vec4 color{1, 1, 1, 1};
        std::copy_n(numbers.begin(), std::min(numbers.size(), color.size()), color.begin());
        return color;
    }

    void read_color(Element property, const std::string& name, const std::string& slot) {
        const auto color = read_texture(property, slot) ? Vec4{1, 1, 1, 1} : color_of(property);
        if (color) body_.parameters[name].numbers.assign(color->begin(), color->end() - 1);
    }

    /// By way of a sampler and a surface in version 1.4, a sampler alone in 1.5, or neither in careless files.
    Element find_image(std::string_view name, Element sampler) const {
        if (sampler.child("instance_image"))
            return document_.find("image", attribute(sampler.child("instance_image"), "url"));
        const Element surface = parameter(content(sampler.child("source"))).child("surface");
        return document_.find("image", surface ? content(surface.child("init_from")) : name);
    }

    bool read_texture(Element property, const std::string& name) {
        const Element texture = property.child("texture");
        if (!texture) return false;
        const std::string_view wanted = attribute(texture, "texture");
        const Element sampler = parameter(wanted).child("sampler2D");
        Image image = read_image(find_image(wanted, sampler));
        if (image.paths.empty() && image.embedded.empty()) {
            document_.warn(fmt::format("the texture {} names no image, and is left out", quote(wanted)));
            return false;
        }
        const auto binding = bindings_.find(attribute(texture, "texcoord"));
        material::Slot& slot = body_.textures[name];
        slot = {.texture = {add_image(scene_, std::move(image))},
                .preset = preset_of(name),
                .uv_set = binding == bindings_.end() ? 0 : binding->second,
                .wrap = {read_wrap(sampler.child("wrap_s")), read_wrap(sampler.child("wrap_t"))}};
        const auto extra = [&](const char* kind, double fallback) {
            return static_cast<float>(number_in(descendant(texture, kind)).value_or(fallback));
        };
        place_texture(slot, {extra("repeatU", 1), extra("repeatV", 1)}, {extra("offsetU", 0), extra("offsetV", 0)});
        return true;
    }

    /// <transparent> says which of a colour's channels count, and whether zero or one is opaque.
    void read_opacity(Element shader) {
        const Element transparent = shader.child("transparent");
        const std::string_view mode = attribute(transparent, "opaque");
        const auto [red, green, blue, alpha] = color_of(transparent).value_or(Vec4{1, 1, 1, 1});
        const double luminance = 0.212671 * red + 0.715160 * green + 0.072169 * blue;
        const double amount = (mode.starts_with("RGB") ? luminance : alpha) *
                              number_in(value_of(shader.child("transparency"))).value_or(1);
        const bool has_map = read_texture(transparent, "opacity");
        auto opacity =
            static_cast<float>(std::clamp(mode.ends_with("ZERO") && !has_map ? 1 - amount : amount, 0.0, 1.0));
        if (opacity == 0 && !has_map) {
            document_.warn(fmt::format("the effect {} would be invisible, and is made opaque: some exporters write "
                                       "transparency the wrong way round",
                                       quote(name_of(effect_))));
        }
        if (opacity == 0) opacity = 1;
        body_.parameters["base_color"].numbers.resize(3);
        body_.parameters["base_color"].numbers.push_back(opacity);
        if (opacity < 1 || has_map) body_.alpha_mode = material::AlphaMode::Blend;
        if (!mode.starts_with("RGB")) drop_needless_opacity(body_);
    }

    Document& document_;
    Element instance_;
    Element effect_;
    const UvBindings& bindings_;
    Scene& scene_;
    material::Material body_ = plain_material();
};

} // namespace

Material read_material(Document& document, Element material, const UvBindings& bindings, Scene& scene) {
    const Element instance = material.child("instance_effect"), effect = document.follow(instance, "url", "effect");
    if (!effect) return {name_of(material), plain_material()};
    return {name_of(material),
            document.within(effect, [&] { return EffectReader(document, instance, effect, bindings, scene).read(); })};
}

bool is_double_sided(Element element) {
    return is_true(descendant(element, "double_sided"));
}

} // namespace smelt::model::exchange::collada
