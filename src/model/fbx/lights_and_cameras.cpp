#include "base/portable_math.hpp"
#include "model/fbx/import.hpp"
#include "model/pose.hpp"
#include "model/space.hpp"

#include <algorithm>
#include <numbers>

namespace smelt::model::fbx {
namespace {

constexpr double millimetres_per_inch = 25.4;
/// What an orthographic camera sees at a zoom of one, in the file's units, except from Blender.
constexpr double orthographic_extent = 30;

Light read_light(const PropertyTable& properties) {
    constexpr std::int64_t directional = 1, spot = 2;
    const std::int64_t type = properties.integer("LightType");
    Light light{.kind = type == directional ? Light::Kind::Directional
                        : type == spot      ? Light::Kind::Spot
                                            : Light::Kind::Point,
                .color = to_floats(properties.vector("Color", 1)),
                .intensity = static_cast<float>(properties.number("Intensity", 100) / 100)};
    if (properties.integer("EnableFarAttenuation") != 0) {
        light.range = static_cast<float>(std::max(properties.number("FarAttenuationEnd", 0), 0.0));
    }
    if (type != spot) return light;
    // The file has whole cones, in degrees.
    const auto from_axis = [&](std::string_view name, std::string_view old_name, double fallback) {
        const double degrees = properties.number(name, properties.number(old_name, fallback));
        return static_cast<float>(std::clamp(degrees, 0.0, 180.0) * std::numbers::pi / 360);
    };
    light.outer_angle = from_axis("OuterAngle", "Cone angle", 45);
    light.inner_angle = std::min(from_axis("InnerAngle", "HotSpot", 0), light.outer_angle);
    return light;
}

double aspect_of(const PropertyTable& properties, double film_aspect) {
    constexpr std::int64_t fixed_width = 3, fixed_height = 4;
    const double width = properties.number("AspectWidth", properties.number("AspectW", 0));
    const double height = properties.number("AspectHeight", properties.number("AspectH", 0));
    if (!(width > 0 && height > 0)) return film_aspect;
    // With one side fixed, the other number is a ratio.
    const std::int64_t mode = properties.integer("AspectRatioMode");
    return mode == fixed_width ? 1 / height : mode == fixed_height ? width : width / height;
}

/// Whether the film's width fills the picture, rather than its height.
bool fits_width(const PropertyTable& properties, double aspect, double film_aspect) {
    constexpr std::int64_t horizontal = 2, fill = 3, overscan = 4;
    const std::int64_t fit = properties.integer("GateFit");
    return fit == horizontal || (fit == fill && aspect > film_aspect) || (fit == overscan && aspect < film_aspect);
}

/// In half turns.
double vertical_angle(const PropertyTable& properties, double aspect, double film_height) {
    constexpr std::int64_t both = 0, horizontal = 1, vertical = 2, focal_length = 3;
    const std::int64_t mode = properties.integer("ApertureMode", vertical);
    const double angle = properties.number(mode == both ? "FieldOfViewY" : "FieldOfView", 40) / 180;
    if (mode == horizontal)
        return 2 * portable_atan2_pi(portable_sin_pi(angle / 2), portable_cos_pi(angle / 2) * aspect);
    if (mode != focal_length) return angle;
    return 2 * portable_atan2_pi(film_height * millimetres_per_inch / 2, properties.number("FocalLength", 35));
}

Camera read_camera(const PropertyTable& properties, bool is_from_blender) {
    const double film_width = properties.number("FilmWidth", 0.816),
                 film_height = properties.number("FilmHeight", 0.612);
    const double film_aspect = film_width > 0 && film_height > 0 ? film_width / film_height : 1;
    const double aspect = aspect_of(properties, film_aspect);
    const bool by_width = fits_width(properties, aspect, film_aspect);
    const bool orthographic = properties.integer("CameraProjectionType") == 1;
    const double extent = properties.number("OrthoZoom", 1) * (is_from_blender ? 1 : orthographic_extent);
    const double height =
        orthographic
            ? extent / (by_width ? aspect : 1)
            : std::numbers::pi * vertical_angle(properties, aspect, by_width ? film_width / aspect : film_height);
    return {orthographic, static_cast<float>(height), static_cast<float>(aspect),
            static_cast<float>(properties.number("NearPlane", 10)),
            static_cast<float>(properties.number("FarPlane", 0))};
}

/// In the model's own space, towards what it is told to look at, as both rest.
std::optional<glm::dquat> towards_target(const Import& import, const Model& model, std::span<const glm::dmat4> worlds,
                                         const glm::dvec3& up) {
    const auto link = std::ranges::find(model.object->sources, "LookAtProperty", &Link::property);
    if (link == model.object->sources.end() || !import.model_of.contains(link->object)) return std::nullopt;
    const glm::dmat4 to_own = glm::inverse(worlds[model.node]);
    const glm::dvec3 back = -glm::normalize(glm::dvec3(to_own * worlds[import.model_of.at(link->object)->node][3]));
    const glm::dvec3 right = glm::cross(glm::normalize(glm::dmat3(to_own) * up), back);
    if (!(glm::length(right) > 1e-6)) return std::nullopt;
    return to_rotation(glm::dmat3(glm::normalize(right), glm::cross(back, glm::normalize(right)), back));
}

} // namespace

void add_lights_and_cameras(Import& import, const glm::dvec3& up) {
    Scene& scene = import.scene;
    std::vector<glm::dmat4> worlds;
    for (const Model& model : import.models) {
        const Object* light = model.object->part("NodeAttribute", "Light");
        const Object* camera = model.object->part("NodeAttribute", "Camera");
        if (!light && !camera) continue;
        import.budget.spend(scene.nodes.size(), "lights and cameras");
        if (light) {
            scene.nodes[model.node].light = static_cast<int>(scene.lights.size());
            scene.lights.push_back(read_light(light->properties));
        } else {
            scene.nodes[model.node].camera = static_cast<int>(scene.cameras.size());
            scene.cameras.push_back(read_camera(camera->properties, import.document.creator().starts_with("Blender")));
        }
        if (worlds.empty()) worlds = world_matrices(scene, rest_pose(scene));
        // Lights shine along -Y, and cameras look along +X.
        const glm::dquat forward = rotation_about(light ? 0 : 1, -90);
        aim(scene, model.node, to_floats(towards_target(import, model, worlds, up).value_or(forward)));
    }
}

} // namespace smelt::model::fbx
