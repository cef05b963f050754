// The files in released/ were written by the first release of each format. Every later one must read them.

#include "cli/harness/locations.hpp"
#include "fixture.hpp"

namespace smelt::test {
namespace {

struct Released : Scenario {
    Result dump(const std::string& file, const std::string& flag = "--quiet") const {
        return smelt({"dump", "--json", flag, std::string(source_path) + "/tests/import/released/" + file});
    }
};

TEST_F(Released, MeshesOpenWhole) {
    for (const char* file : {"1.mesh", "1-compressed.mesh"}) {
        const Result mesh = dump(file);
        EXPECT_EQ(mesh.at("/bounds/max"), "[2.0,4.0,0.0]");
        EXPECT_EQ(mesh.at("/triangles"), "1");
        EXPECT_EQ(mesh.at("/nodes/2/properties/team"), "blue");
        EXPECT_EQ(mesh.at("/materials/0/product"), "cloth.material");
        EXPECT_EQ(mesh.at("/meshes/0/targets/0/name"), "wind");
        EXPECT_EQ(mesh.at("/skins/0/joints"), "[0,1]");
        EXPECT_EQ(mesh.at("/lights/0/intensity"), "7.0");
        EXPECT_EQ(mesh.at("/cameras/0/near"), "0.25");
    }
}

TEST_F(Released, ASkeletonOpensWhole) {
    EXPECT_EQ(dump("1.skeleton").at("/joints/1"),
              compact(R"({"name": "boom", "parent": 0, "translation": [0.0, 1.0, 0.0],
        "rotation": [0.0, 0.0, 0.0, 1.0], "scale": [1.0, 1.0, 1.0]})"));
}

TEST_F(Released, AMaterialOpensWhole) {
    const Result material = dump("1.material");
    EXPECT_EQ(material.at("/alpha_mode"), "mask");
    EXPECT_EQ(material.at("/textures/base_color/file"), "weave.dds");
    EXPECT_EQ(material.at("/textures/base_color/wrap/1"), "mirror");
    EXPECT_EQ(material.at("/parameters"), R"({"kind":"cloth","tint":[1.0,0.5]})");
}

TEST_F(Released, ClipsOpenWhole) {
    for (const char* file : {"1.anim", "1-keyframe.anim"}) {
        const Result clip = dump(file, "--frames");
        EXPECT_EQ(clip.at("/joints"), R"(["hips","hand"])");
        EXPECT_EQ(clip.at("/events"), R"([{"name":"step","time":0.5}])");
        EXPECT_EQ(clip.at("/tags"), R"(["slow"])");
        // At frame f of 24, the hips are at (0, 1, f * f / 400) and the hand has turned by 5 f degrees about x.
        EXPECT_NEAR(std::stod(clip.at("/root_motion/13/2")), 0.4225, 1e-4);
        EXPECT_NEAR(std::stod(clip.at("/frames/13/0/1")), 1, 1e-4);
        EXPECT_NEAR(std::stod(clip.at("/frames/13/1/3")), 0.5373, 2e-3);
    }
    EXPECT_EQ(dump("1.animset", "--frames").at("/clips/1/frames"), dump("1.anim", "--frames").at("/frames"));
}

TEST_F(Released, APackAndItsPatchOpenWhole) {
    const std::string folder = std::string(source_path) + "/tests/import/released/";
    for (const char* file : {"1.pack", "1.patch.pack"})
        ASSERT_EQ(smelt({"unpack", folder + file, "-o", "out"}).status, 0);
    EXPECT_THAT(list("out"), ElementsAre("dot.dds", "gone.txt", "long.txt", "note.txt"));
    EXPECT_EQ(read("out/long.txt"), std::string(300, 'x'));
    EXPECT_EQ(read("out/note.txt"), "second");
    EXPECT_EQ(dump("1.pack").at("/entries/3/id"), "note");
    EXPECT_EQ(dump("1.patch.pack").at("/removed"), R"(["gone.txt"])");
}

} // namespace
} // namespace smelt::test
