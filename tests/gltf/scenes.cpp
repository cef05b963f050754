#include "scenes.hpp"

#include "model/pose.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::model::test {
namespace {

using enum Track::Path;
using enum Track::Interpolation;

Mesh skinned_mesh() {
    Subset subset = grid(4);
    subset.material = 0;
    subset.uv_sets.push_back(subset.uv_sets.front());
    subset.color_sets = {std::vector<Vec4>(16, {0.25F, 0.5F, 1, 0.75F})};
    subset.influences = 4;
    Morph swell;
    for (std::uint32_t vertex = 0; vertex < 16; ++vertex) {
        const float share = static_cast<float>(vertex + 1) / 32;
        subset.joints.insert(subset.joints.end(), {1, 0, 0, 0});
        subset.weights.insert(subset.weights.end(), {share, 1 - share, 0, 0});
        swell.vertices.push_back(vertex);
        swell.positions.push_back({0, 0, share});
    }
    subset.morphs = {swell, {{2, 9}, {{0, 0, 0.5F}, {0, 0.25F, 0}}, {{0.125F, 0, 0}, {0, 0, 0}}}, {}};
    return {"body", {subset}, {{"swell", 0.25F}, {"dent"}, {"nothing"}}};
}

Material rich_material() {
    Material rich = plain_material("rich");
    material::Material& body = rich.body;
    body.alpha_mode = material::AlphaMode::Mask;
    body.alpha_cutoff = 0.3F;
    body.double_sided = true;
    body.shaders = {{"lit.frag"}};
    body.parameters["emissive"] = {{5, 0.3F, 0}};
    body.parameters.insert(
        {{"ior", {{1.4F}}}, {"normal_scale", {{0.5F}}}, {"wind", {{1, 2}}}, {"kind", {{}, "cloth"}}});
    body.textures["base_color"] = {.texture = {"paint"},
                                   .preset = "color",
                                   .uv_set = 1,
                                   .wrap = {material::Wrap::Clamp, material::Wrap::Mirror},
                                   .scale = {2, 3},
                                   .rotation = 0.5F,
                                   .offset = {0.25F, 0}};
    body.textures["normal"] = {{"bumps"}, "normal"};
    body.textures["roughness"] = {{"bumps"}, "data"};
    body.textures["emissive"] = {{"paint"}, "hdr"};
    return rich;
}

template <typename T>
std::string first_difference(const char* kind, const std::vector<T>& a, const std::vector<T>& b) {
    if (a == b) return "";
    return fmt::format("{} {} of {} and {}; ", kind, std::ranges::mismatch(a, b).in1 - a.begin(), a.size(), b.size());
}

} // namespace

Subset grid(int side) {
    Subset subset{.uv_sets = {{}}};
    const auto row = static_cast<std::uint32_t>(side);
    for (std::uint32_t i = 0; i < row * row; ++i) {
        const std::uint32_t x = i % row, y = i / row;
        const Vec2 uv{static_cast<float>(x) / static_cast<float>(side),
                      static_cast<float>(y) / static_cast<float>(side)};
        subset.positions.push_back({uv[0], uv[1], static_cast<float>(i * 7 % 5) / 64});
        subset.normals.push_back(i % 2 == 0 ? Vec3{0, 0, 1} : Vec3{0, 0.6F, 0.8F});
        subset.tangents.push_back({1, 0, 0, -1});
        subset.uv_sets[0].push_back(uv);
        if (x + 1 < row && y + 1 < row) {
            subset.indices.insert(subset.indices.end(), {i, i + 1, i + row, i + 1, i + row + 1, i + row});
        }
    }
    return subset;
}

Material plain_material(const std::string& name) {
    return {name,
            {.parameters = {{"base_color", {{0.5F, 0.25F, 1, 1}}},
                            {"metallic", {{0}}},
                            {"roughness", {{0.7F}}},
                            {"emissive", {{0, 0, 0}}}}}};
}

Bytes tiny_png() {
    return {0x89, 0x50, 0x4E, 0x47, 0x0D, 0x0A, 0x1A, 0x0A, 0x00, 0x00, 0x00, 0x0D, 0x49, 0x48, 0x44, 0x52, 0x00,
            0x00, 0x00, 0x01, 0x00, 0x00, 0x00, 0x01, 0x08, 0x00, 0x00, 0x00, 0x00, 0x3A, 0x7E, 0x9B, 0x55, 0x00,
            0x00, 0x00, 0x0A, 0x49, 0x44, 0x41, 0x54, 0x78, 0x9C, 0x63, 0x68, 0x00, 0x00, 0x00, 0x82, 0x00, 0x81,
            0x77, 0xCD, 0x72, 0xB6, 0x00, 0x00, 0x00, 0x00, 0x49, 0x45, 0x4E, 0x44, 0xAE, 0x42, 0x60, 0x82};
}

Scene full_scene() {
    Scene scene;
    scene.nodes = {
        {.name = "root", .local = {{1, 2, 3}}, .properties = {{"health", {{75}}}, {"team", {{}, "r\"é\"d"}}}},
        {.name = "hip", .parent = 0, .is_joint = true},
        {.name = "knee", .parent = 1, .local = {{0, 1, 0}, {0, 0.6F, 0, 0.8F}}, .is_joint = true},
        {.name = "toe", .parent = 2, .is_joint = true, .properties = {{"smelt", {{1, 2, 3}}}}},
        {.name = "body", .mesh = 0, .skin = 0},
        {.name = "tile", .parent = 0, .local = {.scale = {-1, 2, 1}}, .mesh = 1},
        {.name = "other tile", .parent = 0, .local = {{4, 0, 0}}, .mesh = 1},
        {.name = "lamp", .light = 0, .camera = 0},
        {.name = "sun", .light = 1, .camera = 1},
    };
    scene.meshes = {skinned_mesh(), {"tile", {grid(5), grid(2)}}};
    scene.meshes[1].subsets[0].material = 1;
    scene.skins = {{{1, 2}, {to_floats(glm::dmat4(1)), to_floats(to_matrix(Transform{{0, -1, 0}}))}}};
    scene.lights = {{Light::Kind::Spot, {1, 0.5F, 0}, 40, 12, 0.25F, 0.5F}, {Light::Kind::Directional}};
    scene.cameras = {{false, 0.8F, 1.5F, 0.1F, 100}, {.orthographic = true, .height = 6}};
    scene.materials = {rich_material(), plain_material("plain")};
    scene.images = {{"paint", {R"(C:\art\paint.png)"}, tiny_png()}, {"bumps", {"maps/100% bümps #1.png"}}};
    scene.clips = {
        {"walk",
         2.5,
         1.25,
         24,
         {{2, Rotation, Linear, {0, 1}, {0, 0, 0, 1, 0.6F, 0, 0, 0.8F}},
          {4, Weights, Linear, {0, 1}, {0, 0, 0, 1, 0.5F, 0}}}},
        {"rest", 4, 1, 30},
        {"hop",
         0,
         1,
         0,
         {{1, Translation, Cubic, {0, 1}, {0, 0, 0, 0, 0, 0, 0, 2, 0, 0, -2, 0, 1, 0, 0, 0, 0, 0}},
          {1, Scale, Step, {0, 0.5F}, {1, 1, 1, 2, 2, 2}}}},
    };
    return scene;
}

std::string difference(const Scene& a, const Scene& b) {
    return first_difference("node", a.nodes, b.nodes) + first_difference("mesh", a.meshes, b.meshes) +
           first_difference("skin", a.skins, b.skins) + first_difference("light", a.lights, b.lights) +
           first_difference("camera", a.cameras, b.cameras) + first_difference("material", a.materials, b.materials) +
           first_difference("image", a.images, b.images) + first_difference("clip", a.clips, b.clips);
}

std::vector<Vec3> corners_at(const Scene& scene, int clip, double time) {
    const Pose pose = clip == none ? rest_pose(scene) : pose_at(scene, scene.clips.at(clip), time);
    const std::vector<glm::dmat4> worlds = world_matrices(scene, pose);
    std::vector<Vec3> corners;
    for (int node = 0; node < std::ssize(scene.nodes); ++node) {
        if (scene.nodes[node].mesh == none) continue;
        const std::vector<Vec3> positions = posed_positions(scene, node, pose, worlds);
        std::size_t first = 0;
        for (const Subset& subset : scene.meshes[scene.nodes[node].mesh].subsets) {
            for (const std::uint32_t index : subset.indices) corners.push_back(positions[first + index]);
            first += subset.positions.size();
        }
    }
    return corners;
}

} // namespace smelt::model::test
