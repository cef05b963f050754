#include "model/exchange/collada/attachments.hpp"

#include "base/portable_math.hpp"
#include "base/text.hpp"

#include <numbers>

namespace smelt::model::exchange::collada {
namespace {

constexpr double radians_per_degree = std::numbers::pi / 180;

/// Half of a cone's whole angle in degrees.
float half_cone(double degrees) {
    return static_cast<float>(std::clamp(degrees, 0.0, 180.0) / 2 * radians_per_degree);
}

/// Half of the view's size one unit away or, without perspective, anywhere.
std::optional<double> half_extent(Element lens, const char* angle, const char* magnitude) {
    const auto degrees = number_in(lens.child(angle));
    if (!degrees) return number_in(lens.child(magnitude));
    return portable_sin_pi(*degrees / 360) / portable_cos_pi(*degrees / 360);
}

material::Parameter to_parameter(std::string_view text) {
    if (is_keyword(text, "true") || is_keyword(text, "false"))
        return {.numbers = {is_keyword(text, "true") ? 1.0F : 0.0F}};
    material::Parameter parameter;
    Scanner words(text);
    for (std::string_view word = words.any_word(); !word.empty(); word = words.any_word()) {
        const auto number = as_number(word);
        if (!number) return {.text = std::string(text)};
        parameter.numbers.push_back(static_cast<float>(*number));
    }
    return parameter;
}

void add_property(Element element, Properties& properties) {
    const std::string name = name_of(element).empty() ? element.name() : name_of(element);
    const std::string_view text = content(element);
    properties[name] =
        attribute(element, "type") == "string" ? material::Parameter{.text = std::string(text)} : to_parameter(text);
}

/// 3ds Max's are lines of "name = value", and Maya's are elements.
void add_user_properties(Element holder, Properties& properties) {
    for (const std::string_view line : split(content(holder), '\n')) {
        const std::size_t equals = std::min(line.find('='), line.size());
        const std::string name(trim(line.substr(0, equals), " \t\r"));
        if (!name.empty()) properties[name] = to_parameter(trim(line.substr(equals), "= \t\r"));
    }
    for (const Element child : holder.children()) {
        if (child.type() == pugi::node_element) add_property(child, properties);
    }
}

} // namespace

bool is_ambient(Element light) {
    return !light.child("technique_common").child("ambient").empty();
}

Light read_light(Element element) {
    const Element shape = element.child("technique_common").first_child();
    Light light;
    if (is(shape, "directional")) {
        light.kind = Light::Kind::Directional;
    } else if (is(shape, "spot")) {
        light.kind = Light::Kind::Spot;
        light.outer_angle = half_cone(number_in(shape.child("falloff_angle")).value_or(180));
        light.inner_angle =
            std::min(half_cone(number_in(descendant(element, "hotspot_beam")).value_or(0)), light.outer_angle);
    }
    std::vector<double> color = numbers_in(shape.child("color"));
    color.resize(3, 1);
    // Some exporters multiply the intensity into the colour, and others keep it in an <extra>.
    const double brightest = std::max(std::ranges::max(color), 1.0);
    std::ranges::transform(color, light.color.begin(),
                           [&](double value) { return static_cast<float>(value / brightest); });
    light.intensity = static_cast<float>(brightest * number_in(descendant(element, "intensity")).value_or(1));
    return light;
}

Camera read_camera(Element element) {
    const Element lens = element.child("optics").child("technique_common").first_child();
    const auto width = half_extent(lens, "xfov", "xmag");
    auto height = half_extent(lens, "yfov", "ymag");
    const double aspect = width && height > 0 ? *width / *height : number_in(lens.child("aspect_ratio")).value_or(0);
    if (!height && width) height = aspect > 0 ? *width / aspect : *width;

    Camera camera{.orthographic = is(lens, "orthographic"), .aspect = static_cast<float>(aspect)};
    if (height)
        camera.height =
            static_cast<float>(2 * (camera.orthographic ? *height : std::numbers::pi * portable_atan2_pi(*height, 1)));
    camera.near_plane = static_cast<float>(number_in(lens.child("znear")).value_or(camera.near_plane));
    camera.far_plane = static_cast<float>(number_in(lens.child("zfar")).value_or(0));
    return camera;
}

Properties read_properties(Element node) {
    Properties properties;
    for (const Element extra : node.children("extra")) {
        for (const Element technique : extra.children("technique")) {
            for (const Element parameter : technique.children("param")) add_property(parameter, properties);
            add_user_properties(technique.child("user_properties"), properties);
        }
    }
    return properties;
}

} // namespace smelt::model::exchange::collada
