#include "base/parallel.hpp"
#include "compilers/mesh_dump.hpp"
#include "mesh/shapes.hpp"

#include <nlohmann/json.hpp>

#include <set>

namespace smelt::test {
namespace {

using testing::ElementsAre;

const Given compressed{{"mesh_compression", true}};
const Given everything{{"mesh_compression", true}, {"meshlets", true}, {"lod_ratios", 0.5}, {"tangents", "all"}};

/// Something of every kind, in few bytes.
Scene workshop() {
    Scene scene = arm();
    Subset& sleeve = scene.meshes[0].subsets[0] = square(2);
    sleeve.material = 0;
    sleeve.influences = 1;
    sleeve.joints.assign(9, 1);
    sleeve.weights.assign(9, 1);
    sleeve.normals.assign(9, {0, 0, 1});
    sleeve.color_sets = {std::vector(9, Vec4{0.2F, 0.4F, 0.6F, 1})};
    sleeve.morphs = {{{4}, {{0, 0, 0.5F}}, {{0.25F, 0, 0}}}};
    scene.meshes[0].targets = {{"bulge", 0.5F}};
    scene.meshes.push_back({"crate", {cube()}});
    scene.materials = {{"wool"}};
    scene.lights = {{Light::Kind::Spot, {1, 0.5F, 0}, 40, 9, 0.1F, 0.2F}};
    scene.cameras = {{true, 3, 1.5F, 0.5F, 80}};
    scene.nodes.push_back({.name = "left", .local = {{-5, 0, 0}}, .mesh = 1, .light = 0});
    scene.nodes.push_back({.name = "right", .parent = 3, .local = {{10, 0, 0}}, .mesh = 1, .camera = 0});
    scene.nodes.back().properties = {{"mass", {{2.5F}}}, {"tag", {{}, "caf\u00e9"}}};
    return scene;
}

/// The furthest that any stored vertex is from the source's, by `measure`.
double worst_error(const Subset& source, const Given& given, const auto& measure) {
    Given exact = given;
    for (const char* key : {"position_bits", "normal_bits", "uv_bits", "color_bits"}) exact[key] = 32.0;
    const Subset wanted = product_of(scene_of({source}), exact).scene.meshes[0].subsets[0];
    const Subset stored = product_of(scene_of({source}), given).scene.meshes[0].subsets[0];
    double worst = 0;
    for (std::size_t vertex = 0; vertex < wanted.positions.size(); ++vertex) {
        const auto a = measure(wanted).at(vertex), b = measure(stored).at(vertex);
        for (std::size_t i = 0; i < a.size(); ++i) worst = std::max<double>(worst, std::abs(a[i] - b[i]));
    }
    return worst;
}

const auto positions = [](const Subset& subset) -> auto& { return subset.positions; };
const auto normals = [](const Subset& subset) -> auto& { return subset.normals; };
const auto tangents = [](const Subset& subset) -> auto& { return subset.tangents; };
const auto uvs = [](const Subset& subset) -> auto& { return subset.uv_sets.back(); };
const auto colors = [](const Subset& subset) -> auto& { return subset.color_sets.back(); };

TEST(Product, HoldsThePreparedSceneWhenNothingIsQuantised) {
    Given given{{"normal_bits", 32.0}, {"uv_bits", 32.0}, {"color_bits", 32.0}, {"weight_bits", 32.0}};
    EXPECT_EQ(product_of(workshop(), given).scene, prepared(workshop()));
}

TEST(Product, BindsSkinsAndNodesToAnotherSkeletonsJoints) {
    const Settings settings = complete_settings(mesh_options());
    const MeshProduct product = read_mesh(build_mesh(workshop(), {7, 3, none, 9, none}, settings));
    EXPECT_THAT(product.joints, ElementsAre(7, 3, none, 9, none));
    EXPECT_EQ(product.scene.skins, workshop().skins);
    EXPECT_THAT([&] { build_mesh(workshop(), {7}, settings); }, refuses_with("'elbow'"));
}

TEST(Product, TakesItsLinksLast) {
    const Bytes file = link_mesh(built(workshop()), {"hero.skeleton", {"hero/wool.material"}});
    const MeshProduct product = read_mesh(file);
    EXPECT_EQ(product.links.skeleton, "hero.skeleton");
    EXPECT_STREQ(reinterpret_cast<const char*>(&file[product.root.skeleton.offset]), "hero.skeleton");
    EXPECT_THAT(product.links.materials, ElementsAre("hero/wool.material"));
    EXPECT_EQ(product.root.header.size, file.size());
}

TEST(Product, HasExactBoundsOfTheRestPose) {
    Scene scene = arm();
    scene.nodes[1].local.rotation = to_floats(rotation_about(2, 90));
    scene.nodes[2].local.translation = {100, 0, 0};
    scene.meshes.push_back({"ball", {sphere(8)}});
    for (const float z : {-3.F, 5.F, 0.F})
        scene.nodes.push_back({.local = {{0, 0.5F, z}, {0, 0, 0, 1}, {0.3F, 0.3F, 0.3F}}, .mesh = 1});
    const SmeltBounds bounds = product_of(scene, {{"position_bits", 3.0}}).root.bounds;
    EXPECT_THAT(bounds.min, testing::Pointwise(testing::FloatNear(1e-6), {-1.0, 0.0, -3.3}));
    EXPECT_THAT(bounds.max, testing::Pointwise(testing::FloatNear(1e-6), {0.3, 1.2, 5.3}));
}

TEST(Product, AlignsItsBuffersAndNarrowsIndicesThatFit) {
    const auto strip = [](int columns) {
        return surface(columns, 2, [](double u, double v) { return glm::dvec3(u, v, 0); });
    };
    const MeshProduct product = product_of(scene_of({cube(), strip(21844), strip(21845)}));
    EXPECT_EQ(product.subsets[1][0].stored.vertices.count, 65535);
    EXPECT_EQ(product.subsets[1][0].stored.index_size, 2);
    EXPECT_EQ(product.subsets[2][0].stored.index_size, 4);
    EXPECT_EQ(product.root.vertices.bytes.offset % 16 + product.root.indices.bytes.offset % 16, 0);
    for (const auto& subsets : product.subsets) {
        const SmeltSubset& stored = subsets[0].stored;
        EXPECT_EQ(stored.vertices.offset % 16 + stored.vertices.offset % stored.vertex_size, 0);
    }
}

TEST(Product, OfASceneWithNoGeometryIsValid) {
    EXPECT_EQ(product_of({.nodes = {{"spawn"}}}, everything).scene.nodes.size(), 1);
    EXPECT_EQ(product_of({}).scene, Scene());
}

TEST(Product, IsTheSameAtAnyThreadCount) {
    const Scene scene = scene_of({sphere(40), terrain(30), cube(), sphere(20), terrain(20)});
    const Bytes parallel = built(scene, everything);
    const ThreadLimit one(1);
    EXPECT_EQ(built(scene, everything), parallel);
}

TEST(Precision, ByDefaultLosesNothingThatShows) {
    Subset source = terrain(20);
    EXPECT_LT(worst_error(source, {}, uvs), 1e-5);
    source.uv_sets.push_back(source.uv_sets[0]);
    source.color_sets.resize(2);
    for (std::size_t i = 0; i < source.positions.size(); ++i) {
        source.positions[i][0] *= 4000;
        source.uv_sets[1][i][0] *= 333.3F;
        source.color_sets[0].push_back({source.positions[i][1] / 77, 0, 0, 1});
        source.color_sets[1].push_back({source.positions[i][0], 0, 0, 1});
    }
    EXPECT_EQ(worst_error(source, {}, positions), 0);
    EXPECT_EQ(worst_error(source, {}, uvs), 0);
    EXPECT_EQ(worst_error(source, {}, colors), 0);
    EXPECT_LT(worst_error(source, {}, normals), 2e-5);
    EXPECT_LT(worst_error(source, compressed, positions), 0.00013);
    EXPECT_LT(worst_error(source, compressed, uvs), 0.00013);
    source.color_sets.pop_back();
    EXPECT_LT(worst_error(source, {}, colors), 1e-5);
}

TEST(Precision, FollowsTheBitsAskedFor) {
    for (const bool compress : {false, true}) {
        for (const double bits : {8, 12, 16}) {
            const Given given{{"mesh_compression", compress},
                              {"tangents", "all"},
                              {"position_bits", bits},
                              {"uv_bits", bits},
                              {"normal_bits", bits}};
            const double step = 1 / (std::exp2(bits) - 2);
            EXPECT_THAT(worst_error(terrain(23), given, positions),
                        testing::AllOf(testing::Gt(step / 4), testing::Lt(step * 0.51)));
            EXPECT_LT(worst_error(terrain(23), given, uvs), step * 0.51);
            EXPECT_LT(worst_error(sphere(24), given, normals), step * 5);
            EXPECT_LT(worst_error(sphere(24), given, tangents), step * 5);
        }
    }
}

TEST(Precision, LeavesNoCrackBetweenMeshesThatArePlacedDifferently) {
    const auto height = [](double x, double y) { return std::sin(3 * x + 5 * y) / 7; };
    Scene scene = scene_of(
        {surface(9, 9, [&](double u, double v) { return glm::dvec3(u, v * 0.77, height(u, v)); }),
         surface(4, 9, [&](double u, double v) { return glm::dvec3(1 + 3 * u, v * 0.77, height(1 + 3 * u, v)); })});
    scene.nodes[1].local = {{0.3141F, -2.7F, 0.05F}, to_floats(rotation_about(1, 90)), {2.5F, 0.4F, 1}};
    transform_mesh(scene.meshes[1], glm::inverse(to_matrix(scene.nodes[1].local)));
    for (const Given& given : {Given{{"position_bits", 8.0}}, compressed}) {
        const Scene stored = product_of(scene, given).scene;
        std::vector<Vec3> neighbour;
        for (const Vec3& point : stored.meshes[1].subsets[0].positions)
            neighbour.push_back(to_floats(move_point(to_matrix(scene.nodes[1].local), point)));
        int shared = 0;
        for (const Vec3& point : stored.meshes[0].subsets[0].positions) {
            shared += point[0] > 0.95 && distance(neighbour[nearest(neighbour, point)], point) < 2e-6;
        }
        EXPECT_EQ(shared, 10);
    }
}

TEST(Compression, ShrinksGeometryAndKeepsItsTriangles) {
    const Scene scene = scene_of({terrain(64)});
    EXPECT_LT(built(scene, compressed).size(), built(scene).size() / 5);
    EXPECT_EQ(world_triangles(product_of(scene, {{"mesh_compression", true}, {"position_bits", 32.0}}).scene),
              world_triangles(scene));
}

TEST(Compression, TakesTheLargestVertex) {
    Scene scene = workshop();
    Subset& sleeve = scene.meshes[0].subsets[0];
    sleeve.uv_sets.resize(most_uv_sets, sleeve.uv_sets[0]);
    sleeve.color_sets.resize(most_color_sets, sleeve.color_sets[0]);
    scene.skins[0] = {std::vector(300, 0), std::vector(300, scene.skins[0].inverse_binds[0])};
    sleeve.influences = 8;
    sleeve.weights.assign(72, 1);
    sleeve.joints.clear();
    for (int i = 0; i < 72; ++i) sleeve.joints.push_back(290 + i % 8);
    Given given = everything;
    given["max_weights"] = 8.0;
    for (const char* key : {"position_bits", "normal_bits", "uv_bits", "color_bits", "weight_bits"}) given[key] = 32.0;
    const MeshProduct product = product_of(scene, given);
    EXPECT_EQ(product.subsets[0][0].stored.vertex_size, 280);
    EXPECT_EQ(world_triangles(product.scene), world_triangles(scene));
}

TEST(Damage, ByTruncationIsAnError) {
    const Bytes file = built(workshop(), everything);
    for (std::size_t size = 0; size < file.size(); ++size) EXPECT_THROW(read_mesh(ByteView(file).first(size)), Error);
}

TEST(Damage, ToAnyByteIsAnErrorOrAnotherValidMesh) {
    for (const Given& given : {Given{{"meshlets", true}}, everything}) {
        Bytes file = built(workshop(), given);
        std::set<std::string> messages;
        for (std::uint8_t& byte : file) {
            for (const int flip : {0x01, 0x80}) {
                byte ^= flip;
                try {
                    if (is_mesh(file)) read_mesh(file);
                } catch (const Error& error) {
                    messages.insert(error.what());
                    EXPECT_THAT(error.what(), testing::StartsWith("the file"));
                }
                byte ^= flip;
            }
        }
        EXPECT_THAT(messages, testing::Contains("the file is damaged: triangles don't match their vertices"));
    }
}

TEST(Dump, CountsInstancesAndNamesEveryPart) {
    const auto json = *compilers::describe_mesh(link_mesh(built(workshop()), {"a.skeleton", {"a/wool.material"}}));
    EXPECT_EQ(json["kind"], "mesh");
    EXPECT_EQ(json["triangles"], 8 + 12 + 12);
    EXPECT_EQ(json["vertices"], 9 + 24);
    EXPECT_EQ(json["bounds"].dump(), R"({"min":[-6.0,-1.0,-1.0],"max":[6.0,1.0,1.0]})");
    EXPECT_EQ(json["lods"].dump(), R"([{"triangles":32,"range":0.0,"error":0.0}])");
    EXPECT_EQ(json["materials"].dump(), R"([{"name":"wool","product":"a/wool.material"}])");
    EXPECT_EQ(json["nodes"][4]["properties"]["mass"], 2.5);
    EXPECT_EQ(json["meshes"][0]["subsets"][0]["attributes"]["color0"], "unorm8x4");
    EXPECT_EQ(json["lights"][0]["kind"], "spot");
    EXPECT_FALSE(compilers::describe_mesh(as_bytes("SMTL")));
}

TEST(Dump, SumsEachLevelOverAuthoredAndPlainNodes) {
    Scene scene = scene_of({square(4), square(2), cube()});
    scene.nodes[0].detail = {0, 0, 70};
    scene.nodes[1].detail = {1, 70, 200};
    const auto json = *compilers::describe_mesh(built(scene));
    EXPECT_EQ(json["triangles"], 44);
    EXPECT_EQ(json["lods"].dump(),
              R"([{"triangles":44,"range":70.0,"error":0.0},{"triangles":20,"range":200.0,"error":0.0}])");
}

} // namespace
} // namespace smelt::test
