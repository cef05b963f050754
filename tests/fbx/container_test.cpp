#include "fixtures.hpp"
#include "model/fbx/fbx.hpp"

#include <cstring>
#include <random>

namespace smelt::test::fbx {
namespace {

constexpr std::array<Layout, 7> layouts{{{Form::Text, 7400},
                                         {Form::Binary, 7400},
                                         {Form::Deflated, 7400},
                                         {Form::Deflated, 7700},
                                         {Form::BigEndian, 7500},
                                         {Form::Text, 6100},
                                         {Form::Binary, 6100}}};

std::string whole_text() {
    return std::string(as_text(whole_model({Form::Text}).write()));
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

/// "N: ", for the line that holds `part`.
std::string line_of(const std::string& text, const std::string& part) {
    return std::to_string(1 + std::ranges::count(text.substr(0, text.find(part)), '\n')) + ": ";
}

TEST(FbxContainer, EveryLayoutGivesTheSameScene) {
    const Scene scene = load_scene(whole_model(layouts[0]));
    EXPECT_THAT(world_vertices(scene, "body", 0.5),
                ElementsAre(is_near(0, 0, 0), is_near(2, 0, 0), is_near(2, 1, 0), is_near(0, 1, 1)));
    EXPECT_TRUE(scene.nodes[node_named(scene, "bone")].is_joint);
    EXPECT_EQ(as_text(scene.images.at(0).embedded), "image");
    EXPECT_EQ(scene.meshes.at(0).targets.at(0).name, "bulge");
    for (const Layout layout : layouts) {
        const Bytes file = whole_model(layout).write();
        EXPECT_TRUE(fbx_importer().recognizes(file));
        EXPECT_TRUE(load_scene(file) == scene) << static_cast<int>(layout.form) << ' ' << layout.version;
    }
    EXPECT_FALSE(fbx_importer().recognizes(as_bytes("v 0 0 0\n")));
}

TEST(FbxContainer, TextMayHaveAByteOrderMarkAnyLineEndsAndComments) {
    const std::string clean = whole_text();
    const std::string saved = "\xef\xbb\xbf" + replaced(clean, "\n", " ; a \"comment\": {\r\n\t");
    EXPECT_TRUE(load_scene(as_bytes(saved)) == load_scene(as_bytes(clean)));
    EXPECT_TRUE(load_scene(as_bytes(replaced(saved, "\n", ""))) == load_scene(as_bytes(clean)));
}

TEST(FbxContainer, NamesKeepTheirQuotesColonsAndAccents) {
    File file({Form::Text});
    add_model(file, "rig::&quot;é;{&quot;");
    EXPECT_EQ(load_scene(file).nodes.at(0).name, "rig::\"é;{\"");
}

TEST(FbxContainer, EveryTruncationIsAnErrorUnlessOnlyATrailerIsLost) {
    for (const Layout layout : layouts) {
        const Bytes file = whole_model(layout).write();
        const Scene whole = load_scene(file);
        int accepted = 0;
        for (std::size_t size = 0; size < file.size(); ++size) {
            const Bytes cut(file.begin(), file.begin() + size);
            if (const std::string failure = failure_of(cut); !failure.empty()) {
                ASSERT_THAT(failure, HasSubstr("truncated")) << size;
            } else {
                ASSERT_TRUE(load_scene(cut) == whole) << size;
                ++accepted;
            }
        }
        // The last line end, or the whole footer.
        EXPECT_EQ(accepted, 1);
    }
}

TEST(FbxContainer, DamagedBytesGiveASceneOrAnError) {
    std::mt19937 random(5);
    for (const Layout layout : layouts) {
        const Bytes file = whole_model(layout).write();
        int refused = 0;
        for (int round = 0; round < 1500; ++round) {
            Bytes damaged = file;
            for (int i = 0; i <= round % 3; ++i) damaged[random() % damaged.size()] ^= 1 << random() % 8;
            refused += !failure_of(damaged).empty();
        }
        EXPECT_GT(refused, 100);
    }
}

TEST(FbxContainer, ALengthLargerThanTheFileIsRefused) {
    for (const Form form : {Form::Binary, Form::Deflated}) {
        Bytes file = whole_model({form}).write();
        std::memset(&file[as_text(file).find("Verticesd") + std::strlen("Verticesd")], 0x7f, 4);
        EXPECT_THAT(failure_of(file), HasSubstr("claims 2139062143 items"));
    }
    const std::string text = replaced(whole_text(), "Vertices: *12", "Vertices: *99999999999");
    EXPECT_THAT(failure_of(as_bytes(text)), HasSubstr(line_of(text, "*999") + "'Vertices' claims 99999999999 numbers"));
}

TEST(FbxContainer, ADeflateBombIsRefused) {
    File file;
    const Entry zeros{"Vertices", {Reals(300'000)}};
    for (int i = 0; i < 36; ++i) file.add("Geometry", "", "Mesh", {}, {zeros});
    EXPECT_THAT(failure_of(file.write()), HasSubstr("would inflate"));
}

TEST(FbxContainer, DeepNestingIsRefused) {
    Entry deep{"Deep"};
    for (int i = 0; i < 100; ++i) deep = {"Deep", {}, {deep}};
    for (const Form form : {Form::Text, Form::Binary}) {
        EXPECT_THAT(failure_of(write_entries({deep}, {form})), HasSubstr("nested more than 64 deep"));
    }
}

TEST(FbxContainer, OlderVersionsAndOtherEncodingsAreNamed) {
    EXPECT_THAT(failure_of(File({Form::Binary, 5800}).write()), HasSubstr("version 5800 is too old"));
    EXPECT_THAT(failure_of(as_bytes("\xff\xfe;")), HasSubstr("UTF-16"));
}

TEST(FbxContainer, BadNumbersAreNamedWithTheirLines) {
    const std::string clean = whole_text();
    const auto failure = [&](const std::string& from, const std::string& to) {
        return failure_of(as_bytes(replaced(clean, from, to)));
    };
    EXPECT_THAT(failure("0,1,2,-4", "0,1,9,-4"),
                HasSubstr(line_of(clean, "PolygonVertexIndex") + "'Geometry' has a vertex index out of range: 9"));
    EXPECT_THAT(failure("a: 0,1,1,0", "a: 0,1,2,0"),
                HasSubstr(line_of(clean, "UVIndex") + "'Geometry' has an index out of range"));
    EXPECT_THAT(failure("a: 1,2\n", "a: 1,4\n"),
                HasSubstr(line_of(clean, "Indexes") + "'cluster0' has a vertex index out of range"));
    EXPECT_THAT(failure("a: 3\n", "a: -3\n"), HasSubstr("shape 'bulge' has a vertex index out of range"));
    EXPECT_THAT(failure("a: 0,0,0,1", "a: -1.#IND,0,0,1"),
                HasSubstr(line_of(clean, "Vertices") + "'Geometry' has a position that is NaN"));
    EXPECT_THAT(failure("aW1hZ2U=", "a?1hZ2U="),
                HasSubstr(line_of(clean, "Content") + "an embedded image isn't valid base64"));
}

TEST(FbxContainer, ACycleInTheHierarchyIsNamed) {
    File file;
    const Id leaf = add_model(file, "leaf"), a = add_model(file, "ring"), b = add_model(file, "ring", {}, a);
    file.connect(a, b);
    file.connect(leaf, a);
    EXPECT_THAT(failure_of(file.write()), HasSubstr("'ring' is its own ancestor"));
}

TEST(FbxContainer, ASmallFileCannotAskForGigabytesOfCopies) {
    File file;
    Integers corners;
    for (int i = 0; i < 50'000; ++i) corners.insert(corners.end(), {0, 1, ~2});
    const Id mesh = file.add("Geometry", "", "Mesh", {}, {square()[0], {"PolygonVertexIndex", {corners}}});
    for (int i = 0; i < 2000; ++i)
        file.connect(mesh, add_model(file, "copy", {triple("GeometricTranslation", i, 0, 0)}));
    EXPECT_THAT(failure_of(file.write()), HasSubstr("far more copies of a mesh"));
}

} // namespace
} // namespace smelt::test::fbx
