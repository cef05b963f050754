#include "gltf_file.hpp"

#include <gmock/gmock.h>

namespace smelt::model::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;

const std::string attributes = primitive + "/attributes/";

Subset subset_of(const GltfFile& file) {
    return read(file).meshes.at(0).subsets.at(0);
}

TEST(GltfMeshes, APrimitiveWithoutIndicesOrNormalsStaysSo) {
    GltfFile file;
    file.set(attributes + "TANGENT", file.add(std::vector<float>(12, 1), "VEC4"));
    EXPECT_EQ(subset_of(file), (Subset{.indices = {0, 1, 2}, .positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}}));
}

TEST(GltfMeshes, IndicesComeInThreeSizes) {
    GltfFile file;
    for (const std::string& indices :
         {file.add<std::uint8_t>({2, 0, 1}, "SCALAR"), file.add<std::uint16_t>({2, 0, 1}, "SCALAR"),
          file.add<std::uint32_t>({2, 0, 1}, "SCALAR")}) {
        EXPECT_THAT(subset_of(file.set(primitive + "/indices", indices)).indices, ElementsAre(2, 0, 1));
    }
}

TEST(GltfMeshes, StripsAndFansKeepTheirWinding) {
    GltfFile file;
    file.set(attributes + "POSITION", file.add(std::vector<float>(15), "VEC3"));
    EXPECT_THAT(subset_of(file.set(primitive + "/mode", "5")).indices, ElementsAre(0, 1, 2, 1, 3, 2, 2, 3, 4));
    EXPECT_THAT(subset_of(file.set(primitive + "/mode", "6")).indices, ElementsAre(1, 2, 0, 2, 3, 0, 3, 4, 0));
}

TEST(GltfMeshes, PointsAndLinesAreLeftOutWithAWarning) {
    std::vector<std::string> warnings;
    const Scene scene =
        read(GltfFile().set("/meshes/0/primitives/1", R"({"attributes": {"POSITION": 0}, "mode": 3})"), &warnings);
    EXPECT_EQ(scene.meshes[0].subsets.size(), 1);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("lines of mesh 'shape'")));
}

TEST(GltfMeshes, IntegersAreScaledOnlyIfNormalized) {
    GltfFile file;
    file.set(attributes + "TEXCOORD_0", file.add<std::int8_t>({-128, -127, 127, 0, 0, 0}, "VEC2", true));
    file.set(attributes + "TEXCOORD_1", file.add<std::uint8_t>({255, 51, 0, 0, 0, 0}, "VEC2", true));
    file.set(attributes + "TEXCOORD_2", file.add<std::int16_t>({-32768, 32767, 0, 0, 0, 0}, "VEC2", true));
    file.set(attributes + "TEXCOORD_3", file.add<std::uint16_t>({65535, 13107, 0, 0, 0, 0}, "VEC2", true));
    file.set(attributes + "TEXCOORD_4", file.add<std::int16_t>({-300, 7, 0, 0, 0, 0}, "VEC2"));
    std::vector<Vec2> firsts;
    for (const auto& set : subset_of(file).uv_sets) firsts.push_back(set[0]);
    EXPECT_THAT(firsts, ElementsAre(Vec2{-1, -1}, Vec2{1, 0.2F}, Vec2{-1, 1}, Vec2{1, 0.2F}, Vec2{-300, 7}));
}

TEST(GltfMeshes, QuantizedNormalsBecomeUnitVectors) {
    GltfFile file;
    file.set(attributes + "NORMAL", file.add<std::int8_t>({75, 100, 0, 0, 0, 127, 0, 0, 127}, "VEC3", true));
    EXPECT_THAT(subset_of(file).normals[0], ElementsAre(FloatNear(0.6F, 1e-6F), FloatNear(0.8F, 1e-6F), 0));
}

TEST(GltfMeshes, InterleavedAttributesFollowTheirStride) {
    GltfFile file;
    file.add<float>({1, 2, 3, 10, 11, 4, 5, 6, 12, 13, 7, 8, 9, 14, 15}, "VEC3");
    file.set("/bufferViews/1/byteStride", "20").set("/accessors/1/count", "3");
    file.set("/accessors/2",
             R"({"bufferView": 1, "byteOffset": 12.0, "componentType": 5126, "count": 3, "type": "VEC2"})");
    const Subset subset = subset_of(file.set(primitive + "/attributes", R"({"POSITION": 1, "TEXCOORD_0": 2})"));
    EXPECT_THAT(subset.positions, ElementsAre(Vec3{1, 2, 3}, Vec3{4, 5, 6}, Vec3{7, 8, 9}));
    EXPECT_THAT(subset.uv_sets[0], ElementsAre(Vec2{10, 11}, Vec2{12, 13}, Vec2{14, 15}));
}

TEST(GltfMeshes, ColorsWithoutAlphaAreOpaque) {
    GltfFile file;
    file.set(attributes + "COLOR_0", file.add(std::vector<float>(9, 0.5F), "VEC3"));
    file.set(attributes + "COLOR_1", file.add(std::vector<std::uint8_t>(12, 51), "VEC4", true));
    const Subset subset = subset_of(file);
    EXPECT_EQ(subset.color_sets[0][2], (Vec4{0.5F, 0.5F, 0.5F, 1}));
    EXPECT_EQ(subset.color_sets[1][2], (Vec4{0.2F, 0.2F, 0.2F, 0.2F}));
}

TEST(GltfMeshes, EverySetOfWeightsIsKept) {
    GltfFile file;
    file.set(attributes + "JOINTS_0", file.add<std::uint8_t>({0, 0, 0, 0, 1, 2, 3, 4, 0, 0, 0, 0}, "VEC4"));
    file.set(attributes + "JOINTS_1", file.add<std::uint16_t>({0, 0, 0, 0, 5, 6, 7, 300, 0, 0, 0, 0}, "VEC4"));
    file.set(attributes + "WEIGHTS_0", file.add(std::vector<std::uint8_t>(12, 51), "VEC4", true));
    file.set(attributes + "WEIGHTS_1", file.add(std::vector<float>(12, 0.05F), "VEC4"));
    const Subset subset = subset_of(file);
    EXPECT_EQ(subset.influences, 8);
    EXPECT_THAT(std::vector(&subset.joints[8], &subset.joints[16]), ElementsAre(1, 2, 3, 4, 5, 6, 7, 300));
    EXPECT_THAT(std::vector(&subset.weights[11], &subset.weights[13]), ElementsAre(0.2F, 0.05F));
}

TEST(GltfMeshes, SparseAccessorsReplaceItemsOfABaseOrOfZeros) {
    GltfFile file;
    file.add<std::uint8_t>({1}, "SCALAR");
    file.add<float>({7, 8, 9}, "VEC3");
    const std::string sparse =
        R"({"count": 1, "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 2}})";
    file.set("/accessors/0/sparse", sparse);
    file.set("/accessors/3", R"({"componentType": 5126, "count": 3, "type": "VEC3"})")
        .set("/accessors/3/sparse", sparse);
    const Subset subset = subset_of(file.set(primitive + "/targets", R"([{"POSITION": 3}])"));
    EXPECT_THAT(subset.positions, ElementsAre(Vec3{0, 0, 0}, Vec3{7, 8, 9}, Vec3{0, 1, 0}));
    EXPECT_THAT(subset.morphs, ElementsAre(Morph{{1}, {{7, 8, 9}}}));
}

TEST(GltfMeshes, MorphTargetsHaveNamesAndTheirNodesWeights) {
    GltfFile file;
    file.set(primitive + "/targets", R"([{"POSITION": 0}, {}])").set("/meshes/0/weights", "[0.5, 0.25]");
    file.set("/meshes/0/extras/targetNames", R"(["smile", "frown"])");
    EXPECT_THAT(read(file).meshes[0].targets, ElementsAre(MorphTarget{"smile", 0.5F}, MorphTarget{"frown", 0.25F}));
    EXPECT_THAT(subset_of(file).morphs[0].vertices, ElementsAre(1, 2));
    EXPECT_EQ(read(file.set("/nodes/0/weights", "[1, 0]")).meshes[0].targets[0].default_weight, 1);
}

TEST(GltfMeshes, PrimitivesThatShareVerticesTakeOnlyTheirOwn) {
    GltfFile file;
    std::vector<float> positions(3000);
    for (std::size_t i = 0; i < 1000; ++i) positions[3 * i] = static_cast<float>(i);
    file.set(attributes + "POSITION", file.add(positions, "VEC3")).set(primitive + "/targets", R"([{"POSITION": 1}])");
    file.set("/meshes/0/primitives/1", file.get(primitive));
    file.set(primitive + "/indices", file.add<std::uint16_t>({999, 0, 500}, "SCALAR"));
    file.set("/meshes/0/primitives/1/indices", file.add<std::uint16_t>({74, 70, 71, 71, 70, 74}, "SCALAR"));
    const std::vector<Subset> subsets = read(file).meshes[0].subsets;
    EXPECT_THAT(subsets[0].positions, ElementsAre(Vec3{0}, Vec3{500}, Vec3{999}));
    EXPECT_THAT(subsets[0].indices, ElementsAre(2, 0, 1));
    EXPECT_THAT(subsets[0].morphs[0].vertices, ElementsAre(1, 2));
    EXPECT_THAT(subsets[1].positions, ElementsAre(Vec3{70}, Vec3{71}, Vec3{74}));
    EXPECT_THAT(subsets[1].indices, ElementsAre(2, 0, 1, 1, 0, 2));
}

} // namespace
} // namespace smelt::model::test
