#include "fixtures.hpp"

#include <limits>

namespace smelt::test::fbx {
namespace {

/// Two squares at a right angle, sharing the edge from point 1 to point 2.
std::vector<Entry> fold(std::vector<Entry> layers) {
    layers.push_back({"Vertices", {Reals{0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 1, 0, -1, 1, 1, -1}}});
    layers.push_back({"PolygonVertexIndex", {Integers{0, 1, 2, ~3, 1, 4, 5, ~2}}});
    return layers;
}

Subset subset_of(const std::vector<Entry>& geometry, std::vector<std::string>* warnings = nullptr) {
    File file;
    add_mesh(file, add_model(file, "mesh"), geometry);
    return load_scene(file.write(), warnings).meshes.at(0).subsets.at(0);
}

/// By vertex, for a layer whose items have u = 0, 1, 2 and so on.
std::vector<float> mapped(const std::string& mapping, int items, const Integers& indices = {}) {
    Reals uvs;
    for (int i = 0; i < items; ++i) uvs.insert(uvs.end(), {static_cast<double>(i), 0});
    std::vector<Entry> arrays{{"UV", {uvs}}};
    if (!indices.empty()) arrays.push_back({"UVIndex", {indices}});
    const Subset subset = subset_of(fold({layer("UV", mapping, arrays)}));
    std::vector<float> us;
    for (const Vec2& uv : subset.uv_sets.at(0)) us.push_back(uv[0]);
    return us;
}

double area_towards_z(const Subset& subset, std::size_t triangle) {
    const auto corner = [&](std::size_t i) { return to_vector(subset.positions[subset.indices[3 * triangle + i]]); };
    return glm::cross(corner(1) - corner(0), corner(2) - corner(0)).z / 2;
}

TEST(FbxMesh, EveryMappingAndReferenceReachesItsCornersAndEqualCornersWeld) {
    using Us = std::vector<float>;
    EXPECT_EQ(mapped("ByPolygonVertex", 8), (Us{0, 1, 2, 3, 4, 5, 6, 7}));
    EXPECT_EQ(mapped("ByPolygonVertex", 3, {0, 1, 2, 0, 1, 2, -1, 2}), (Us{0, 1, 2, 0, 2, 0}));
    EXPECT_EQ(mapped("ByVertice", 6), (Us{0, 1, 2, 3, 4, 5}));
    EXPECT_EQ(mapped("ByVertex", 2, {1, 0, 0, 1, 1, 0}), (Us{1, 0, 0, 1, 1, 0}));
    EXPECT_EQ(mapped("ByPolygon", 2), (Us{0, 0, 0, 0, 1, 1, 1, 1}));
    EXPECT_EQ(mapped("ByPolygon", 3, {2, 1}), (Us{2, 2, 2, 2, 1, 1, 1, 1}));
    EXPECT_EQ(mapped("AllSame", 2, {1}), Us(6, 1));
}

TEST(FbxMesh, AllSetsArriveInTheOrderOfTheirNumbersWithVDownwards) {
    const Subset subset = subset_of(square({layer("UV", "AllSame", {{"UV", {Reals{0.5, 1}}}}, 1),
                                            layer("UV", "AllSame", {{"UV", {Reals{0, 0.25}}}}, 0),
                                            layer("Color", "AllSame", {{"Colors", {Reals{1, 0, 0, 1}}}}, 0),
                                            layer("Color", "AllSame", {{"Colors", {Reals{0, 1, 0, 0.5}}}}, 1)}));
    EXPECT_EQ(subset.uv_sets.at(0).at(0), (Vec2{0, 0.75F}));
    EXPECT_EQ(subset.uv_sets.at(1).at(0), (Vec2{0.5F, 0}));
    EXPECT_EQ(subset.color_sets.at(1).at(3), (Vec4{0, 1, 0, 0.5F}));
}

TEST(FbxMesh, ShortLayersAndNanAttributesAreWarnings) {
    std::vector<std::string> warnings;
    const Subset subset =
        subset_of(square({layer("Normal", "ByPolygonVertex", {{"Normals", {Reals{0, 0, 1}}}}),
                          layer("UV", "AllSame", {{"UV", {Reals{std::numeric_limits<double>::quiet_NaN(), 1}}}})}),
                  &warnings);
    EXPECT_TRUE(subset.normals.empty());
    EXPECT_EQ(subset.uv_sets.at(0).at(0), (Vec2{0, 0}));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("'Normals' that don't fit"), HasSubstr("NaN")));
}

TEST(FbxMesh, ABitangentGivesItsTangentASign) {
    const Subset subset = subset_of(
        square({layer("Normal", "AllSame", {{"Normals", {Reals{0, 0, 1}}}}),
                layer("Tangent", "AllSame", {{"Tangents", {Reals{2, 0, 0}}}}),
                layer("Binormal", "ByVertice",
                      {{"Binormals", {Reals{0, 1, 0, 0, -1, 0}}}, {"BinormalsIndex", {Integers{0, 1, 0, 0}}}})}));
    EXPECT_EQ(subset.tangents.at(0), (Vec4{1, 0, 0, 1}));
    EXPECT_EQ(subset.tangents.at(1), (Vec4{1, 0, 0, -1}));
}

TEST(FbxMesh, SmoothingGroupsAndSoftEdgesMakeMissingNormals) {
    const auto normals = [](const std::string& mapping, const Integers& smoothing) {
        return subset_of(
                   fold({{"Edges", {Integers{0, 1, 2}}}, layer("Smoothing", mapping, {{"Smoothing", {smoothing}}})}))
            .normals;
    };
    EXPECT_THAT(normals("ByPolygon", {3, 6}).at(1), is_near(0.70711F, 0, 0.70711F));
    EXPECT_THAT(normals("ByPolygon", {1, 6}).at(1), is_near(0, 0, 1));
    EXPECT_THAT(normals("ByEdge", {0, 1, 0}).at(1), is_near(0.70711F, 0, 0.70711F));
    EXPECT_THAT(normals("ByEdge", {1, 0, 1}).at(4), is_near(1, 0, 0));
}

TEST(FbxMesh, AConcavePolygonIsCoveredOnceAndLinesAreLeftOut) {
    const Subset subset = subset_of({{"Vertices", {Reals{2, 1, 0, 1, 1, 0, 1, 2, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0}}},
                                     {"PolygonVertexIndex", {Integers{0, ~1, 0, 1, 2, 3, 4, ~5}}}});
    ASSERT_EQ(subset.indices.size(), 12);
    double area = 0;
    for (std::size_t i = 0; i < 4; ++i) area += std::abs(area_towards_z(subset, i));
    EXPECT_EQ(area, 3);
}

TEST(FbxMesh, ABakedMirrorKeepsItsFrontFaces) {
    File file;
    add_mesh(file, add_model(file, "mesh", {triple("GeometricScaling", -1, 1, 1)}));
    const Subset subset = load_scene(file).meshes.at(0).subsets.at(0);
    EXPECT_THAT(subset.positions.at(1), is_near(-1, 0, 0));
    EXPECT_GT(area_towards_z(subset, 0), 0);
}

TEST(FbxMesh, InstancesShareAMeshWhileTheirMaterialsAndGeometricTransformsAgree) {
    File file;
    const Id mesh = file.add("Geometry", "fold", "Mesh", {},
                             fold({layer("Material", "ByPolygon", {{"Materials", {Integers{1, 0}}}})}));
    const Id red = file.add("Material", "red", ""), blue = file.add("Material", "blue", "");
    const auto add_instance = [&](Id first, Id second, double shift) {
        const Id model = add_model(file, "instance", {triple("GeometricTranslation", shift, 0, 0)});
        for (const Id part : {mesh, first, second}) file.connect(part, model);
    };
    add_instance(red, blue, 0);
    add_instance(red, blue, 0);
    add_instance(blue, red, 0);
    add_instance(red, blue, 1);
    const Scene scene = load_scene(file);
    const auto material_of_first_polygon = [&](int node) {
        const Subset& subset = scene.meshes.at(scene.nodes[node].mesh).subsets.at(1);
        EXPECT_EQ(area_towards_z(subset, 0), 0.5);
        return scene.materials.at(subset.material).name;
    };
    EXPECT_EQ(scene.meshes.size(), 3);
    EXPECT_EQ(scene.materials.size(), 2);
    EXPECT_EQ(scene.nodes[0].mesh, scene.nodes[1].mesh);
    EXPECT_EQ(material_of_first_polygon(0), "blue");
    EXPECT_EQ(material_of_first_polygon(2), "red");
}

TEST(FbxMesh, OldFilesInstanceAMeshByItsAttributeName) {
    File file({Form::Text, 6100});
    add_mesh(file, add_model(file, "first"), square({{"NodeAttributeName", {ObjectName{"Geometry", "shared"}}}}));
    add_model(file, "second");
    std::string text(as_text(file.write()));
    text.insert(text.find('{', text.find("Connections")) + 1, R"(Connect: "OO", "Geometry::shared", "Model::second")");
    const Scene scene = load_scene(as_bytes(text));
    EXPECT_EQ(scene.meshes.size(), 1);
    EXPECT_EQ(scene.nodes.at(1).mesh, 0);
}

TEST(FbxMesh, SeveralSkinsAddUpAndUnweightedVerticesStayWithTheirNode) {
    File file;
    const Id mesh = add_mesh(file, add_model(file, "body", {triple("Lcl Translation", 0, 0, -1)}));
    for (const double z : {2.0, 4.0}) {
        const Id skin = file.add("Deformer", "", "Skin");
        file.connect(skin, mesh);
        add_cluster(file, skin, add_model(file, "bone", {triple("Lcl Translation", 0, 0, z)}), {0, z == 2 ? 1 : 2},
                    {1, 0.5});
    }
    EXPECT_THAT(world_vertices(load_scene(file), "body"),
                ElementsAre(is_near(0, 0, 3), is_near(1, 0, 2), is_near(1, 1, 4), is_near(0, 1, -1)));
}

TEST(FbxMesh, WhatCannotBeKeptIsAWarning) {
    File file;
    file.add("Model", "hull", "NurbsSurface");
    file.connect(file.add("Deformer", "", "Skin", {}, {{"SkinningType", {"DualQuaternion"}}}),
                 add_mesh(file, add_model(file, "arm")));
    std::vector<std::string> warnings;
    load_scene(file.write(), &warnings);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("'hull' is a NURBS"), HasSubstr("'arm' is skinned with dual")));
}

TEST(FbxMesh, ABlendShapePassesThroughItsInBetweens) {
    File file;
    const Id shapes = file.add("Deformer", "", "BlendShape");
    const Id channel = file.add("Deformer", "lid.L", "BlendShapeChannel", {},
                                {{"DeformPercent", {25.0}}, {"FullWeights", {Reals{50, 100}}}});
    file.connect(shapes, add_mesh(file, add_model(file, "eye")));
    file.connect(channel, shapes);
    for (const Reals& offset : {Reals{0, 2, 0}, Reals{0, 0, 4}}) {
        file.connect(file.add("Geometry", "", "Shape", {}, {{"Indexes", {Integers{0}}}, {"Vertices", {offset}}}),
                     channel);
    }
    animate(file, add_take(file, "blink", 0, 2), channel, "DeformPercent", "DeformPercent", {{0, -50}, {2, 150}});
    const Scene scene = load_scene(file);

    EXPECT_EQ(scene.meshes.at(0).targets.at(0).name, "lid.L_50");
    EXPECT_EQ(scene.meshes.at(0).targets.at(1).name, "lid.L");
    EXPECT_THAT(world_vertices(scene, "eye")[0], is_near(0, 1, 0));
    EXPECT_THAT(world_vertices(scene, "eye", 0)[0], is_near(0, -2, 0));
    EXPECT_THAT(world_vertices(scene, "eye", 1)[0], is_near(0, 2, 0));
    EXPECT_THAT(world_vertices(scene, "eye", 1.25)[0], is_near(0, 1, 2));
    EXPECT_THAT(world_vertices(scene, "eye", 2)[0], is_near(0, -2, 8));
}

} // namespace
} // namespace smelt::test::fbx
