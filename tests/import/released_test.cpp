// The files in released/ were written by the first release of each format. Every later one must read them.

#include "cli/harness/locations.hpp"
#include "fixture.hpp"

namespace smelt::test {
namespace {

struct Released : Scenario {
    Result dump(const std::string& file) const {
        return smelt({"dump", "--json", std::string(source_path) + "/tests/import/released/" + file});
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

} // namespace
} // namespace smelt::test
