#include "exchange/reading.hpp"

#include <bit>

namespace smelt::test {
namespace {

template <typename T>
std::string bytes_of(std::initializer_list<T> values, bool big_endian = false) {
    std::string all;
    for (const T value : values) {
        auto bytes = std::bit_cast<std::array<char, sizeof(T)>>(value);
        if (big_endian) std::ranges::reverse(bytes);
        all.append(bytes.begin(), bytes.end());
    }
    return all;
}

const std::string ply_header = R"(ply
format ascii 1.0
comment TextureFile old wall.png
element vertex 4
property uchar red
property uchar green
property uchar blue
property float x
property float y
property float z
property double nx
property double ny
property double nz
property float s
property float t
element face 1
property list uchar int vertex_indices
end_header
)";

/// A dart, whose dent is its second corner.
const std::string text_ply = ply_header + R"(10 188 255 2 0 0 0 0 1 0 0.25
10 188 255 1 1 0 0 0 1 0 0.25
10 188 255 0 4 0 0 0 1 0 0.25
10 188 255 0 0 0 0 0 1 0 0.25
4 0 1 2 3
)";

/// Its data starts with the byte of a newline.
std::string binary_ply(bool big) {
    std::string file = replaced(ply_header, "ascii", big ? "binary_big_endian" : "binary_little_endian");
    for (const auto [x, y] : {Vec2{2, 0}, Vec2{1, 1}, Vec2{0, 4}, Vec2{0, 0}}) {
        file += "\n\xbc\xff" + bytes_of<float>({x, y, 0}, big) + bytes_of<double>({0, 0, 1}, big) +
                bytes_of<float>({0, 0.25}, big);
    }
    return file + '\4' + bytes_of<int>({0, 1, 2, 3}, big);
}

std::string square_ply(const std::string& element, const std::string& rows) {
    return "ply\nformat ascii 1.0\nelement vertex 4\nproperty int x\nproperty int y\nproperty int z\n" + element +
           "\nend_header\n0 0 0\n1 0 0\n0 1 0\n1 1 0\n" + rows;
}

class Ply : public testing::Test {
protected:
    Reading ply{".ply"};
};

TEST_F(Ply, KeepsNormalsLinearColoursUvsAndItsTexture) {
    const Scene scene = ply.scene(text_ply);
    const Subset& subset = scene.meshes.at(0).subsets.at(0);
    EXPECT_EQ(area_facing_z(subset), 3);
    EXPECT_EQ(total_area(subset), 3);
    EXPECT_THAT(subset.normals.at(3), near({0, 0, 1}));
    EXPECT_THAT(subset.uv_sets.at(0).at(3), near({0, 0.75}));
    EXPECT_THAT(subset.color_sets.at(0).at(3), near({0.00304, 0.50289, 1, 1}));
    EXPECT_EQ(scene.materials.at(subset.material).body.textures.at("base_color").texture.name, "old wall");
}

TEST_F(Ply, EveryEncodingGivesTheSameScene) {
    std::vector<std::string> files = as_people_save(text_ply);
    files.insert(files.end(),
                 {binary_ply(false), binary_ply(true), replaced(binary_ply(true), "header\n", "header\r\n"),
                  replaced(replaced(text_ply, "ply", "PLY"), "float x", "FLOAT32 X")});
    for (const std::string& file : files) {
        EXPECT_TRUE(ply.scene(file) == ply.scene(text_ply)) << file;
        EXPECT_THAT(recognized_as(file), ElementsAre(".ply"));
    }
}

TEST_F(Ply, FacesMayHaveTheirOwnUvsAndColours) {
    const Scene scene = ply.scene(
        square_ply("element face 2\nproperty list uchar int vertex_index\nproperty list uchar float texcoord\n"
                   "property float r\nproperty float g\nproperty float b",
                   "3 0 1 2 6 0 0 1 0 0 1 1 0 0\n3 2 1 3 6 0.5 0.25 0 0 0 0 0 1 0\n"));
    const Subset& subset = scene.meshes.at(0).subsets.at(0);
    EXPECT_THAT(subset.positions.at(3), near({0, 1, 0}));
    EXPECT_THAT(subset.uv_sets.at(0).at(3), near({0.5, 0.75}));
    EXPECT_THAT(subset.color_sets.at(0).at(3), near({0, 1, 0, 1}));
}

TEST_F(Ply, StripsKeepTheirWindingAndOtherElementsAreAWarning) {
    const Scene scene = ply.scene(
        square_ply("element edge 1\nproperty int a\nelement tristrips 1\nproperty list int int vertex_indices",
                   "7\n8 0 1 2 3 -1 0 1 2\n"));
    EXPECT_EQ(area_facing_z(scene.meshes.at(0).subsets.at(0)), 1.5);
    EXPECT_THAT(ply.warnings, ElementsAre("the element 'edge' is left out"));
}

TEST_F(Ply, EveryTruncationIsAnError) {
    for (const std::string& file : {text_ply.substr(0, text_ply.size() - 1), binary_ply(false)}) {
        for (std::size_t size = 0; size < file.size(); ++size) EXPECT_NE(ply.error(file.substr(0, size)), "") << size;
    }
}

TEST_F(Ply, MistakesAreErrors) {
    EXPECT_THAT(ply.error(replaced(text_ply, "2 3\n", "2 4\n")), HasSubstr("23: a vertex index is out of range: 4"));
    EXPECT_THAT(ply.error(replaced(text_ply, "2 3\n", "2 3 3\n")), HasSubstr("23: a row of 'face'"));
    EXPECT_THAT(ply.error(replaced(text_ply, "vertex 4", "vertex 4000000000")),
                HasSubstr("too short for 4000000000 rows"));
    EXPECT_THAT(ply.error(replaced(text_ply, "4 0 1", "4000000000 0 1")), HasSubstr("no room for 4000000000"));
    EXPECT_THAT(ply.error(square_ply("", "")), HasSubstr("a point cloud"));
}

TEST_F(Ply, SurvivesDamage) {
    expect_survives_damage(ply, text_ply);
    expect_survives_damage(ply, binary_ply(true));
}

const std::string text_stl = R"(solid left arm
facet normal nan nan nan
outer loop
vertex 0 0 0
vertex 1.0e+00 0 0
vertex 0 +2 0
endloop
endfacet
endsolid left arm
)";

std::string binary_stl(std::string title, std::uint16_t spare = 0) {
    title.resize(80, ' ');
    return title + bytes_of<int>({1}) + bytes_of<float>({0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 2, 0}) + bytes_of({spare});
}

class Stl : public testing::Test {
protected:
    Subset subset(const std::string& file) { return stl.scene(file).meshes.at(0).subsets.at(0); }

    Reading stl{".stl"};
};

TEST_F(Stl, EachSolidIsANode) {
    const Scene scene = stl.scene(text_stl + replaced(text_stl, "left", "right"));
    EXPECT_THAT(node_names(scene), ElementsAre("left arm", "right arm"));
    EXPECT_EQ(area_facing_z(scene.meshes.at(1).subsets.at(0)), 1);
}

TEST_F(Stl, EveryEncodingGivesTheSameTriangles) {
    std::vector<std::string> files = as_people_save(text_stl);
    files.insert(files.end(), {binary_stl("a part"), binary_stl("solid part\nfacet"), binary_stl("\xff\xfe"),
                               replaced(replaced(text_stl, "solid", "SOLID"), "vertex", "VERTEX")});
    for (const std::string& file : files) {
        EXPECT_EQ(subset(file), subset(text_stl)) << file;
        EXPECT_THAT(recognized_as(file), ElementsAre(".stl"));
    }
    EXPECT_EQ(subset(binary_stl("solid padded") + "\r\n"), subset(text_stl));
}

TEST_F(Stl, KeepsBothKindsOfFacetColour) {
    EXPECT_THAT(subset(binary_stl("", 0x801f)).color_sets.at(0).at(2), near({0, 0, 1, 1}));
    const std::string title = "COLOR=" + bytes_of<std::uint8_t>({0, 255, 0, 255});
    EXPECT_THAT(subset(binary_stl(title, 0x001f)).color_sets.at(0).at(2), near({1, 0, 0, 1}));
    EXPECT_THAT(subset(binary_stl(title, 0x8000)).color_sets.at(0).at(2), near({0, 1, 0, 1}));
}

TEST_F(Stl, EveryTruncationIsAnError) {
    for (const std::string& file : {text_stl.substr(0, text_stl.rfind(" left")), binary_stl("solid part")}) {
        for (std::size_t size = 0; size < file.size(); ++size) EXPECT_NE(stl.error(file.substr(0, size)), "") << size;
    }
    EXPECT_THAT(stl.error(binary_stl("").replace(80, 4, 4, '\xff')), HasSubstr("has 1 of its 4294967295 triangles"));
}

} // namespace
} // namespace smelt::test
