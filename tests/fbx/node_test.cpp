#include "fixtures.hpp"

#include <numbers>

namespace smelt::test::fbx {
namespace {

using testing::FloatNear;

Vec3 placed(const std::vector<Setting>& properties, const Vec3& point) {
    File file;
    add_model(file, "node", properties);
    return world_point(load_scene(file), "node", point);
}

TEST(FbxNode, PivotsAndOffsetsMoveTheCentresOfScalingAndRotation) {
    // (2, 0, 0) scales about 1 to 4, moves to 5, turns about 2 to (2, 3, 0), and moves twice more.
    EXPECT_THAT(
        placed({triple("Lcl Scaling", 3, 1, 1), triple("ScalingPivot", 1, 0, 0), triple("ScalingOffset", 1, 0, 0),
                triple("Lcl Rotation", 0, 0, 90), triple("RotationPivot", 2, 0, 0), triple("RotationOffset", 0, 0, 1),
                triple("Lcl Translation", 10, 0, 0)},
               {2, 0, 0}),
        is_near(12, 3, 1));
}

TEST(FbxNode, EachRotationOrderTurnsItsFirstAxisFirst) {
    const std::array<std::string, 6> orders{"xyz", "xzy", "yzx", "yxz", "zxy", "zyx"};
    for (int order = 0; order < 6; ++order) {
        const glm::dvec3 degrees(20, 50, 110);
        glm::dvec3 point(1, 2, 3);
        for (const char letter : orders[order]) point = rotation_about(letter - 'x', degrees[letter - 'x']) * point;
        EXPECT_THAT(placed({triple("Lcl Rotation", 20, 50, 110), {"RotationOrder", {order}}}, {1, 2, 3}),
                    is_near(point.x, point.y, point.z));
    }
}

TEST(FbxNode, PreAndPostRotationStayXyzWhateverTheOrder) {
    EXPECT_THAT(placed({triple("PreRotation", 90, 0, 90), {"RotationOrder", {5}}}, {0, 1, 0}), is_near(0, 0, 1));
    EXPECT_THAT(placed({triple("PostRotation", 90, 0, 90), {"RotationOrder", {5}}}, {0, 0, 1}), is_near(0, 1, 0));
}

TEST(FbxNode, ATemplateSuppliesDefaultsSuchAsInactiveRotationSpace) {
    File file;
    file.add_template("Model", {{"RotationActive", {0}}, triple("Lcl Translation", 0, 0, 5)});
    add_model(file, "inactive", {triple("PreRotation", 0, 0, 90)});
    add_model(file, "active", {triple("PreRotation", 0, 0, 90), {"RotationActive", {1}}});
    const Scene scene = load_scene(file);
    EXPECT_THAT(world_point(scene, "inactive", {1, 0, 0}), is_near(1, 0, 5));
    EXPECT_THAT(world_point(scene, "active", {1, 0, 0}), is_near(0, 1, 5));
}

Scene scaled_family(int inherit_type, const Vec3& scale, double degrees) {
    File file;
    const Id parent = add_model(file, "parent", {triple("Lcl Scaling", scale[0], scale[1], scale[2])});
    add_model(
        file, "child",
        {{"InheritType", {inherit_type}}, triple("Lcl Translation", 1, 0, 0), triple("Lcl Rotation", 0, 0, degrees)},
        parent);
    return load_scene(file);
}

TEST(FbxNode, AParentsScaleIsInheritedInThreeWays) {
    constexpr float half = std::numbers::sqrt2_v<float> / 2;
    EXPECT_THAT(world_point(scaled_family(0, {4, 2, 1}, 45), "child", {1, 0, 0}), is_near(4 + 4 * half, 4 * half, 0));
    EXPECT_THAT(world_point(scaled_family(1, {4, 2, 1}, 45), "child", {1, 0, 0}), is_near(4 + 4 * half, 2 * half, 0));
    EXPECT_THAT(world_point(scaled_family(2, {4, 2, 1}, 45), "child", {1, 0, 0}), is_near(4 + half, half, 0));
    EXPECT_THAT(world_point(scaled_family(2, {4, 2, 1}, 90), "child", {1, 0, 0}), is_near(4, 1, 0));
    EXPECT_THAT(world_point(scaled_family(2, {0, 0, 0}, 0), "child", {1, 0, 0}), is_near(1, 0, 0, 1e-4F));
}

TEST(FbxNode, AHelperAppearsOnlyWhereOneNodeWouldShear) {
    EXPECT_EQ(scaled_family(2, {4, 2, 1}, 45).nodes.at(1).name, "child_unscale");
    EXPECT_EQ(scaled_family(2, {4, 2, 1}, 90).nodes.size(), 2);
    EXPECT_EQ(scaled_family(2, {3, 3, 3}, 45).nodes.size(), 2);
    EXPECT_EQ(scaled_family(1, {4, 2, 1}, 45).nodes.size(), 2);
}

TEST(FbxNode, AnAnimatedScaleIsCompensatedInAChildWithoutKeys) {
    File file;
    const Id parent = add_model(file, "parent");
    add_model(file, "child",
              {{"InheritType", {2}}, triple("Lcl Translation", 1, 0, 0), triple("Lcl Rotation", 0, 0, 30)}, parent);
    animate(file, add_take(file, "stretch", 0, 1), parent, "Lcl Scaling", "X", {{0, 1}, {1, 5}});
    EXPECT_THAT(world_point(load_scene(file), "child", {2, 0, 0}, 0.5),
                is_near(3 + std::numbers::sqrt3_v<float>, 1, 0));
}

TEST(FbxNode, AGeometricTransformMovesTheMeshAndNotTheChild) {
    File file;
    const Id parent =
        add_model(file, "parent", {triple("GeometricTranslation", 0, 0, 5), triple("GeometricScaling", 2, 2, 2)});
    add_mesh(file, parent);
    add_model(file, "child", {triple("Lcl Translation", 1, 0, 0)}, parent);
    const Scene scene = load_scene(file);
    EXPECT_THAT(world_vertices(scene, "parent")[2], is_near(2, 2, 5));
    EXPECT_THAT(world_point(scene, "child"), is_near(1, 0, 0));
}

TEST(FbxNode, InchesWithZUpBecomeMetresWithYUp) {
    File file;
    file.settings = {{"UnitScaleFactor", {2.54}}, {"UpAxis", {2}}, {"FrontAxis", {1}}, {"FrontAxisSign", {-1}}};
    add_model(file, "node", {triple("Lcl Translation", 100, 200, 300)});
    EXPECT_THAT(world_point(load_scene(file), "node"), is_near(2.54F, 7.62F, -5.08F));
}

TEST(FbxNode, AnArtistsPropertiesAreKept) {
    File file;
    add_model(file, "spawn",
              {{"health", {5.0, 0.0, 10.0}, "Number", "A+U"},
               {"team", {1, "red~blue"}, "Enum", "U"},
               {"tint", {1.0, 0.5, 0.0}, "Color", "U"},
               {"UDP3DSMAX", {"mass = 2.5\r\nkind=door\r\n"}, "KString", "U"},
               {"currentUVSet", {"map1"}, "KString", "U"},
               {"Visibility", {0.0}},
               {"Size", {3.0}}});
    const Properties expected{{"health", {{5}}},  {"team", {{1}, "blue"}}, {"tint", {{1, 0.5F, 0}}},
                              {"mass", {{2.5F}}}, {"kind", {{}, "door"}},  {"Visibility", {{0}}}};
    EXPECT_TRUE(load_scene(file).nodes.at(0).properties == expected);
}

TEST(FbxNode, LightsAndCamerasFaceAlongMinusZ) {
    File file;
    file.connect(
        file.add("NodeAttribute", "", "Light", {{"LightType", {2}}, {"Intensity", {250.0}}, {"OuterAngle", {90.0}}}),
        add_model(file, "lamp"));
    const Id lens =
        file.add("NodeAttribute", "", "Camera",
                 {{"ApertureMode", {3}}, {"FocalLength", {12.7}}, {"FilmWidth", {2.0}}, {"FilmHeight", {1.0}}});
    const Id plain = add_model(file, "plain"), aimed = add_model(file, "aimed");
    file.connect(lens, plain);
    file.connect(lens, aimed);
    file.connect(add_model(file, "target", {triple("Lcl Translation", 0, 0, 7)}), aimed, "LookAtProperty");
    const Scene scene = load_scene(file);

    EXPECT_THAT(world_point(scene, "lamp", {0, 0, -1}), is_near(0, -1, 0));
    EXPECT_THAT(world_point(scene, "plain", {0, 1, -1}), is_near(1, 1, 0));
    EXPECT_THAT(world_point(scene, "aimed", {0, 1, -1}), is_near(0, 1, 1));
    EXPECT_EQ(scene.lights.at(0).kind, Light::Kind::Spot);
    EXPECT_FLOAT_EQ(scene.lights.at(0).intensity, 2.5F);
    EXPECT_FLOAT_EQ(scene.lights.at(0).outer_angle, std::numbers::pi_v<float> / 4);
    EXPECT_FLOAT_EQ(scene.cameras.at(0).height, std::numbers::pi_v<float> / 2);
    EXPECT_FLOAT_EQ(scene.cameras.at(0).aspect, 2);
}

Scene lod_group(const std::vector<Setting>& properties) {
    File file;
    const Id group = add_model(file, "group");
    file.connect(file.add("NodeAttribute", "", "LodGroup", properties), group);
    for (const char* name : {"fine", "coarse"}) add_mesh(file, add_model(file, name, {}, group));
    return load_scene(file);
}

TEST(FbxNode, ALodGroupsChildrenAreItsLevels) {
    const Scene scene = lod_group({{"Thresholds|Level0", {500.0, "cm"}}});
    EXPECT_TRUE(scene.nodes.at(1).detail == (Detail{0, 0, 5}));
    EXPECT_TRUE(scene.nodes.at(2).detail == (Detail{1, 5, 0}));
}

TEST(FbxNode, AShareOfTheScreenBecomesTheDistanceAtWhichTheGroupFillsIt) {
    const Scene scene = lod_group({{"ThresholdsUsedAsPercentage", {1}}, {"Thresholds|Level0", {10.0, "cm"}}});
    const float view_height = 2 * std::tan(std::numbers::pi_v<float> / 6) * scene.nodes.at(1).detail->farthest;
    EXPECT_THAT(std::numbers::sqrt2_v<float> / view_height, FloatNear(0.1F, 1e-6F));
}

} // namespace
} // namespace smelt::test::fbx
