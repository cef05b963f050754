#include "model/names.hpp"
#include "model/polygon.hpp"
#include "model/space.hpp"
#include "model/validate.hpp"
#include "scenes.hpp"

#include <cmath>
#include <random>

namespace smelt::test {
namespace {

TEST(Validate, NamesWhatIsWrong) {
    const std::vector<std::pair<const char*, std::function<void(Scene&)>>> faults{
        {"mesh 'triangle' has a vertex index out of range: 3", [](Scene& s) { s.meshes[0].subsets[0].indices[1] = 3; }},
        {"has a position that is NaN", [](Scene& s) { s.meshes[0].subsets[0].positions[2][1] = NAN; }},
        {"has 1 normals where 3 belong", [](Scene& s) { s.meshes[0].subsets[0].normals.resize(1); }},
        {"node 'a' is in a cycle", [](Scene& s) { s.nodes[0].parent = 1; }},
        {"node 'b' has a joint index out of range", [](Scene& s) { s.meshes[0].subsets[0].joints[0] = 1; }},
        {"bind matrix for each joint", [](Scene& s) { s.skins[0].inverse_binds.clear(); }},
        {"keys don't match", [](Scene& s) { s.clips = {{.tracks = {{.node = 0, .times = {0}, .values = {1}}}}}; }}};
    for (const auto& [message, spoil] : faults) {
        Scene scene = tree("a(b)");
        add_triangle(scene, "b", "a");
        validate(scene);
        spoil(scene);
        EXPECT_THAT(error_of([&] { validate(scene); }), HasSubstr(message));
    }
}

TEST(Space, ChangesEveryPosedPointAndKeepsLightsAimed) {
    Scene scene = tree("a(b(lamp)) body");
    scene.nodes[0].local = {{1, 2, 3}, to_floats(rotation_about(0, 30) * rotation_about(2, 50)), {1, 2, 3}};
    scene.nodes[2].light = 0;
    scene.lights.resize(1);
    add_triangle(scene, "body", "b");
    scene.clips = {
        {.tracks = {{1, Track::Path::Rotation, Track::Interpolation::Linear, {0, 1}, {0, 0, 0, 1, 0.6F, 0, 0, 0.8F}}}}};
    const auto observe = [&] {
        const Pose pose = pose_at(scene, scene.clips[0], 0.3);
        std::vector<Vec3> points = positions_of(scene, "body", pose);
        points.push_back(to_floats(glm::normalize(glm::dvec3(world_matrices(scene, pose)[2][2]))));
        return points;
    };
    const std::vector<Vec3> before = observe();
    change_space(scene, z_up, 0.5);
    const std::vector<Vec3> after = observe();
    for (std::size_t i = 0; i < before.size(); ++i) {
        const float scale = i < 3 ? 0.5F : 1;
        EXPECT_THAT(after[i], is_near({before[i][0] * scale, before[i][2] * scale, -before[i][1] * scale})) << i;
    }
}

TEST(Space, AMirrorThatIsBakedInTurnsTrianglesOver) {
    Scene scene = tree("a");
    add_triangle(scene, "a");
    scene.meshes[0].subsets[0].normals.assign(3, {0, 0, 1});
    transform_mesh(scene.meshes[0], to_matrix(Transform{.scale = {-2, 1, 1}}));
    EXPECT_THAT(scene.meshes[0].subsets[0].indices, ElementsAre(0, 2, 1));
    EXPECT_THAT(scene.meshes[0].subsets[0].normals[0], is_near({0, 0, 1}));
}

TEST(Polygons, OfAnyStarShapeAreCoveredExactlyOnce) {
    std::mt19937 random(5);
    for (int round = 0; round < 300; ++round) {
        const std::size_t count = 4 + random() % 20;
        const float side = round % 2 == 0 ? 1 : -1;
        std::vector<Vec3> corners;
        for (std::size_t i = 0; i < count; ++i) {
            const auto radius = static_cast<float>(1 + random() % 9),
                       angle = 6.2831853F * static_cast<float>(i) / static_cast<float>(count);
            corners.push_back({radius * std::cos(angle), 0, side * radius * std::sin(angle)});
        }
        const auto area = [&](const Vec3& a, const Vec3& b, const Vec3& c) {
            return -side * glm::cross(to_vector(b) - to_vector(a), to_vector(c) - to_vector(a)).y;
        };
        double whole = 0, covered = 0;
        for (std::size_t i = 0; i < count; ++i) whole += area({}, corners[i], corners[(i + 1) % count]);
        std::vector<std::uint32_t> triangles;
        triangulate(corners, triangles);
        ASSERT_EQ(triangles.size(), 3 * (count - 2));
        for (std::size_t i = 0; i < triangles.size(); i += 3) {
            covered += std::abs(area(corners[triangles[i]], corners[triangles[i + 1]], corners[triangles[i + 2]]));
        }
        ASSERT_NEAR(covered, whole, 1e-3) << "round " << round;
    }
}

TEST(Names, BecomeUniqueAndFitToBeFiles) {
    Scene scene = tree("arm arm arm_2 Arm");
    for (const char* name : {"../a:b", "", "Wood", "wood", "nul", "caf\xe9"}) scene.materials.push_back({name});
    tidy_names(scene);
    std::vector<std::string> names;
    names.reserve(scene.nodes.size() + scene.materials.size());
    for (const Node& node : scene.nodes) names.push_back(node.name);
    for (const Material& material : scene.materials) names.push_back(material.name);
    EXPECT_THAT(names,
                ElementsAre("arm", "arm_3", "arm_2", "Arm", "_a_b", "material", "Wood", "wood_2", "_nul", "caf%E9"));
}

} // namespace
} // namespace smelt::test
