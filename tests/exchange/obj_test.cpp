#include "exchange/reading.hpp"

namespace smelt::test {
namespace {

const std::string triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

const std::string crate = R"(# a comment
mtllib old crate.mtl
o big crate
v 0 0 0
v 1 0 0
v 1 1 0 # another
v 0 1 0
vt 0 0.25
vt 1 1
vn 0 0 1
usemtl Material #25
f 1/1/1 2/1/1 3/2/1
g lid
usemtl glass
f -4/-2/-1 -2/-1/-1 -1/-1/-1
usemtl Material #25
f 1/1/1 2/1/1 4/2/1
o socket
)";

const std::string crate_materials = R"(newmtl Material #25
Kd 0.5 0.25 0.125
Ns 30
map_Kd -s 2 4 -o 0.5 0.25 -clamp on maps/old wood.png
newmtl glass
d 0.25
Pr 0.1
Ns 30
Pm 0.75
Ke 2
norm -bm 0.5 ripples.png
newmtl unused
map_Kd unused.png
)";

class Obj : public testing::Test {
protected:
    Subset subset(const std::string& text) { return obj.scene(text).meshes.at(0).subsets.at(0); }

    material::Material material_of(const std::string& library) {
        obj.other_files["a.mtl"] = library;
        return obj.scene("mtllib a.mtl\nusemtl a\n" + triangle + "f 1 2 3").materials.at(0).body;
    }

    Reading obj{".obj", {{"old crate.mtl", crate_materials}}};
};

TEST_F(Obj, ObjectsAndGroupsAreNodesWithASubsetForEachMaterial) {
    const Scene scene = obj.scene(crate);
    EXPECT_THAT(node_names(scene), ElementsAre("big crate", "lid", "socket"));
    EXPECT_EQ(scene.nodes[1].parent, 0);
    EXPECT_EQ(scene.nodes[2].mesh, model::none);
    const auto& lid = scene.meshes.at(scene.nodes[1].mesh).subsets;
    ASSERT_EQ(lid.size(), 2);
    EXPECT_EQ(scene.materials.at(lid[0].material).name, "glass");
    EXPECT_EQ(scene.materials.at(lid[1].material).name, "Material #25");
    EXPECT_EQ(lid[0].positions, (std::vector<Vec3>{{0, 0, 0}, {1, 1, 0}, {0, 1, 0}}));
    EXPECT_EQ(lid[0].uv_sets.at(0), (std::vector<Vec2>{{0, 0.75}, {1, 0}, {1, 0}}));
    EXPECT_EQ(lid[0].normals.at(2), (Vec3{0, 0, 1}));
    EXPECT_THAT(obj.warnings, IsEmpty());
}

TEST_F(Obj, MaterialsKeepTheirFactorsAndMaps) {
    const Scene scene = obj.scene(crate);
    ASSERT_EQ(scene.materials.size(), 2);
    ASSERT_EQ(scene.images.size(), 2);
    material::Material wood = scene.materials[0].body, glass = scene.materials[1].body;
    EXPECT_THAT(wood.parameters["base_color"].numbers, near({0.5, 0.25, 0.125, 1}));
    EXPECT_THAT(wood.parameters["roughness"].numbers, near({0.5}));
    EXPECT_THAT(scene.images[0].paths, ElementsAre("maps/old wood.png"));
    EXPECT_EQ(wood.textures["base_color"], (material::Slot{.texture = {"old wood"},
                                                           .preset = "color",
                                                           .wrap = {material::Wrap::Clamp, material::Wrap::Clamp},
                                                           .scale = {2, 4},
                                                           .offset = {0.5, -3.25}}));
    EXPECT_EQ(glass.alpha_mode, material::AlphaMode::Blend);
    EXPECT_THAT(glass.parameters["base_color"].numbers, near({1, 1, 1, 0.25}));
    EXPECT_THAT(glass.parameters["roughness"].numbers, near({0.1}));
    EXPECT_THAT(glass.parameters["metallic"].numbers, near({0.75}));
    EXPECT_THAT(glass.parameters["emissive"].numbers, near({2, 2, 2}));
    EXPECT_THAT(glass.parameters["normal_scale"].numbers, near({0.5}));
    EXPECT_EQ(glass.textures["normal"].preset, "normal");
}

TEST_F(Obj, AMapIsNotHiddenByItsFactor) {
    material::Material body = material_of("newmtl a\nKd 0 0 0\nmap_Kd a.png\nmap_Ke b.png\nmap_Pm c.png");
    EXPECT_THAT(body.parameters["base_color"].numbers, near({1, 1, 1, 1}));
    EXPECT_THAT(body.parameters["emissive"].numbers, near({1, 1, 1}));
    EXPECT_THAT(body.parameters["metallic"].numbers, near({1}));
}

TEST_F(Obj, BlendersColourMapReplacesItsFactorAndBringsItsAlpha) {
    material::Material body =
        material_of("# Blender MTL File\nnewmtl a\nKd 0.8 0.8 0.8\nmap_Kd leaf.png\nmap_d leaf.png");
    EXPECT_THAT(body.parameters["base_color"].numbers, near({1, 1, 1, 1}));
    EXPECT_EQ(body.alpha_mode, material::AlphaMode::Blend);
    EXPECT_FALSE(body.textures.contains("opacity"));
}

TEST_F(Obj, ABumpMapHoldsHeightsUnlessItsNameOrBlenderSaysNormals) {
    EXPECT_TRUE(material_of("newmtl a\nmap_Bump wall.png").textures.contains("height"));
    EXPECT_TRUE(material_of("newmtl a\nbump wall_normal.png").textures.contains("normal"));
    material::Material body = material_of("# Blender 3.4 MTL File\nnewmtl a\nNs 250\nmap_Bump wall.png");
    EXPECT_TRUE(body.textures.contains("normal"));
    EXPECT_THAT(body.parameters["roughness"].numbers, near({0.5}));
}

TEST_F(Obj, LibrariesAreFoundInFoldersOrBesideTheModel) {
    obj.other_files = {{"my art/a.mtl", "newmtl a\nmap_Kd a.png"}, {"b.MTL", "newmtl b\nmap_Kd b.png"}};
    const Scene scene =
        obj.scene("mtllib my art\\a.mtl C:\\work\\b.MTL\n" + triangle + "usemtl a\nf 1 2 3\nusemtl b\nf 1 2 3");
    EXPECT_THAT(scene.images.at(0).paths, ElementsAre("my art/a.png"));
    EXPECT_THAT(scene.images.at(1).paths, ElementsAre("b.png"));
}

TEST_F(Obj, AMissingLibraryIsOneWarning) {
    obj.other_files.clear();
    EXPECT_EQ(obj.scene(crate).materials.at(1).name, "glass");
    EXPECT_THAT(obj.warnings, ElementsAre(HasSubstr("'old crate.mtl' is missing")));
}

TEST_F(Obj, AConcavePolygonMayContinueOnTheNextLine) {
    const Subset shape = subset("v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nf 1 2 3\\\r\n4 5 \\ \n 6\n");
    EXPECT_EQ(area_facing_z(shape), 3);
    EXPECT_EQ(total_area(shape), 3);
}

TEST_F(Obj, VertexColoursBecomeLinear) {
    EXPECT_THAT(subset("v 0 0 0 1 0.5 0\nv 1 0 0\nv 0 1 0 1\nf 1 2 3").color_sets.at(0),
                ElementsAre(near({1, 0.21404, 0, 1}), near({1, 1, 1, 1}), near({1, 1, 1, 1})));
    EXPECT_THAT(subset("v 0 0 0 255 188 0\nv 1 0 0\nv 0 1 0\nf 1 2 3").color_sets.at(0).at(0),
                near({1, 0.50289, 0, 1}));
}

TEST_F(Obj, SmoothingGroupsMakeTheMissingNormals) {
    const auto normals = [&](const std::string& first, const std::string& second) {
        return subset(triangle + "v 0 0 1\n" + first + "\nf 1 2 3\n" + second + "\nf 1 4 2\n").normals;
    };
    EXPECT_THAT(normals("", ""), IsEmpty());
    EXPECT_EQ(normals("s 1", "").size(), 4);
    EXPECT_THAT(normals("s 1", "").at(0), near({0, 0.70711, 0.70711}));
    for (const auto& hard : {normals("s 1", "s 2"), normals("s off", "")}) {
        ASSERT_EQ(hard.size(), 6);
        EXPECT_THAT(hard.front(), near({0, 0, 1}));
        EXPECT_THAT(hard.back(), near({0, 1, 0}));
    }
}

TEST_F(Obj, AFaceMayComeBeforeItsVertices) {
    EXPECT_EQ(subset("f 1 2 3\n" + triangle), subset(triangle + "f 1 2 3"));
}

TEST_F(Obj, WhatIsLeftOutIsAWarning) {
    obj.scene(triangle + "f 1 2 3\nl 1 2\nl 2 3\n");
    EXPECT_THAT(obj.warnings, ElementsAre("'l' statements are left out, the first on line 5"));
}

TEST_F(Obj, HowItWasSavedChangesNothing) {
    const Scene clean = obj.scene(crate);
    const auto libraries = as_people_save(crate_materials);
    for (std::size_t i = 0; const std::string& text : as_people_save(crate)) {
        obj.other_files["old crate.mtl"] = libraries[i++];
        EXPECT_TRUE(obj.scene(text) == clean) << text;
        EXPECT_THAT(recognized_as(text), ElementsAre(".obj"));
    }
    EXPECT_TRUE(obj.scene(replaced(replaced(crate, "\nv", "\nV"), "usemtl", "UseMtl")) == clean);
}

TEST_F(Obj, MistakesAreErrorsWithTheirLine) {
    const std::pair<std::string, std::string> cases[]{
        {"f 1 2 4\nf 1 2 3", "4: a vertex index is out of range: 4, with 3"},
        {"f 1 2 0", "4: a vertex index is out of range: 0"},
        {"f 1 2 -4", "4: a vertex index is out of range: -4"},
        {"f 1 2 4294967297", "4: a vertex index is out of range"},
        {"f 1//1 2//1 3//1", "4: a normal index is out of range"},
        {"f 1 2", "4: a face has fewer than three corners"},
        {"vt 0 0\nf 1/1 2/1 3", "5: only some corners"},
        {"v 1 2\nf 1 2 3", "4: expected a number but found nothing"},
        {"v 1 nan 2", "4: the number 'nan' is NaN"},
        {"v 1,5 2 3", "4: expected a number but found '1,5'; write numbers with a decimal point"},
        {"", "has no faces"},
    };
    for (const auto& [text, message] : cases) EXPECT_THAT(obj.error(triangle + text), HasSubstr(message));
    EXPECT_THAT(obj.error("\xff\xfev"), HasSubstr("UTF-16"));
    obj.other_files["old crate.mtl"] = "newmtl a\nKd 1 1";
    EXPECT_THAT(obj.error(crate), HasSubstr("in old crate.mtl:2: expected a number"));
}

TEST_F(Obj, SurvivesDamage) {
    expect_survives_damage(obj, crate + "s 1\nf 1 2 3 4\n");
}

TEST(Recognizing, OtherFilesAreNobodys) {
    for (const char* text :
         {"", "hello", "v is for vertex", R"({"asset": {}})", "<svg/>", "; FBX 7.5.0 project file", "solidity"}) {
        EXPECT_THAT(recognized_as(text), IsEmpty()) << text;
    }
    EXPECT_THAT(recognized_as(std::string(84, '\0')), IsEmpty());
}

} // namespace
} // namespace smelt::test
