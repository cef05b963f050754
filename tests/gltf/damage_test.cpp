#include "base/error.hpp"
#include "gltf_file.hpp"
#include "scenes.hpp"

#include <gmock/gmock.h>

#include <random>

namespace smelt::model::test {
namespace {

using testing::HasSubstr;

struct Damage {
    std::string pointer, value, message;
};

TEST(GltfDamage, EachMistakeIsNamed) {
    const std::string meshopt = "/bufferViews/0/extensions/EXT_meshopt_compression";
    const std::vector<Damage> damages{
        {"/asset/version", R"("1.0")", "is glTF 1.0"},
        {"/asset/minVersion", R"("2.1")", "is glTF 2.1"},
        {"/asset", "null", "isn't glTF"},
        {"/extensionsRequired", R"(["KHR_draco_mesh_compression"])", "requires KHR_draco_mesh_compression"},
        {"/nodes/0/mesh", "1", "nodes[0].mesh is an index out of range"},
        {"/nodes/0/mesh", "4294967296", "nodes[0].mesh is an index out of range"},
        {"/nodes/0/mesh", "-1", "nodes[0].mesh is out of range"},
        {"/nodes/0/mesh", R"("shape")", "nodes[0].mesh must be a number"},
        {"/nodes/0/rotation", "[0, 0, 1]", "nodes[0].rotation must be 4 numbers"},
        {"/nodes/0/children", "[0]", "cycle"},
        {"/nodes", R"([{"children": [1]}, {"children": [0]}])", "cycle"},
        {"/nodes", R"([{"children": [2]}, {"children": [2]}, {}])", "nodes[2] has two parents"},
        {"/nodes/0/extensions/MSFT_lod/ids", "[9]", "ids[0] is an index out of range"},
        {"/nodes/0/extras", std::string(100, '[') + std::string(100, ']'), "nested more than 64 deep"},
        {"/scene", "3", "scene is an index out of range"},
        {"/accessors/0/count", "6", "accessors[0] reaches past the end"},
        {"/accessors/0/count", "18446744073709551615", "accessors[0].count is out of range"},
        {"/accessors/0/count", "2", "whole triangles"},
        {"/accessors/0/byteOffset", "4", "accessors[0] reaches past the end"},
        {"/accessors/0/type", R"("VEC2")", "items of 2 numbers where 3 belong"},
        {"/accessors/0/componentType", "5124", "componentType isn't one of glTF's"},
        {"/accessors/0", R"({"componentType": 5126, "count": 240000000, "type": "VEC3"})", "claim to unpack"},
        {"/accessors/0/sparse", R"({"count": 1, "indices": {"bufferView": 0, "byteOffset": 12, "componentType": 5125},
                                    "values": {"bufferView": 0}})",
         "sparse has an index out of range"},
        {"/bufferViews/0/byteLength", "40", "bufferViews[0] reaches past the end"},
        {"/bufferViews/0/byteStride", "8", "longer than its buffer view's stride"},
        {"/buffers/0/byteLength", "1000000000000", "buffers[0] is truncated"},
        {"/buffers/0/uri", R"("gone.bin")", "the buffer 'gone.bin' is missing"},
        {"/buffers/0/uri", R"("data:;base64,@@@@")", "isn't valid base64"},
        {meshopt, R"({"buffer": 0, "byteLength": 36, "byteStride": 12, "count": 3, "mode": "ATTRIBUTES"})",
         "damaged data"},
        {meshopt, R"({"buffer": 0, "byteLength": 36, "byteStride": 12, "count": 3, "mode": "TRIANGLES"})",
         "doesn't suit"},
        {meshopt, R"({"buffer": 0, "byteLength": 36, "byteStride": 12, "count": 1e9, "mode": "ATTRIBUTES"})",
         "too short"},
        {primitive + "/indices", "0", "aren't unsigned integers"},
        {primitive + "/mode", "7", "unknown mode"},
        {primitive, "{}", "attributes"},
        {"/materials/0/alphaMode", R"("CLEAR")", "none of OPAQUE, MASK, BLEND"},
        {"/materials/0/normalTexture/index", "0", "materials[0].normalTexture.index is an index out of range"},
    };
    for (const auto& [pointer, value, message] : damages) {
        EXPECT_THAT(refusal_of(GltfFile().set(pointer, value)), HasSubstr(message)) << pointer << " = " << value;
    }
}

TEST(GltfDamage, BadVerticesAreRefused) {
    GltfFile indexed, uneven, infinite;
    indexed.set(primitive + "/indices", indexed.add<std::uint32_t>({0, 1, 0xFFFFFFFF}, "SCALAR"));
    EXPECT_THAT(refusal_of(indexed), HasSubstr("vertex index out of range"));
    uneven.set(primitive + "/attributes/NORMAL", uneven.add<float>({0, 0, 1}, "VEC3"));
    EXPECT_THAT(refusal_of(uneven), HasSubstr("has 1 item where 3 belong"));
    infinite.set(primitive + "/attributes/POSITION", infinite.add(std::vector(9, std::nanf("")), "VEC3"));
    EXPECT_THAT(refusal_of(infinite), HasSubstr("NaN"));
}

TEST(GltfDamage, BrokenJsonIsPlacedByLine) {
    try {
        read(as_bytes("{\n\"asset\": {},\n oops}"));
        FAIL();
    } catch (const Error& error) {
        EXPECT_EQ(error.diagnostic().place.line, 3);
    }
    EXPECT_THAT(refusal_of(as_bytes("\xFF\xFE{")), HasSubstr("UTF-16"));
    EXPECT_THAT(refusal_of(as_bytes(std::string(1'000'000, '['))), HasSubstr("nested"));
}

TEST(GltfDamage, EveryTruncationIsRefused) {
    const Bytes glb = write_glb(full_scene()), text = to_bytes(GltfFile().text());
    for (const ByteView file : {ByteView(glb), ByteView(text)}) {
        for (std::size_t size = 4; size < file.size(); ++size) {
            ASSERT_THAT(refusal_of(file.first(size)), HasSubstr("truncated")) << size;
        }
    }
}

/// Any exception but Error fails the test. Changing digits keeps the JSON whole, and so reaches further.
TEST(GltfDamage, ChangedBytesGiveAnErrorOrASceneThatCanBeWritten) {
    const Bytes whole = write_glb(full_scene());
    std::mt19937 random(5);
    int refused = 0;
    constexpr int rounds = 400;
    for (int round = 0; round < rounds; ++round) {
        Bytes file = whole;
        std::size_t place = random() % file.size();
        while (round % 2 == 0 && !std::isdigit(file[place])) place = random() % file.size();
        file[place] = round % 2 == 0 ? '0' + random() % 10 : file[place] ^ 1U << random() % 8;
        if (std::vector<std::string> warnings; refusal_of(file).empty()) {
            EXPECT_EQ(refusal_of(write_glb(read(file, &warnings))), "") << round;
        } else {
            ++refused;
        }
    }
    EXPECT_GT(refused, rounds / 10);
    EXPECT_LT(refused, rounds * 9 / 10);
}

} // namespace
} // namespace smelt::model::test
