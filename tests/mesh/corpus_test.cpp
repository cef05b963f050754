#include "mesh/peer.hpp"
#include "mesh/shapes.hpp"

namespace smelt::test {
namespace {

class Corpus : public testing::Test {
protected:
    void SetUp() override {
        if (!folder_) GTEST_SKIP() << "SMELT_CORPUS isn't set";
    }

    Scene model(const std::string& name) const { return import_gltf(*folder_ + '/' + name); }

private:
    std::optional<std::string> folder_ = corpus_path("models/gltf");
};

TEST_F(Corpus, AWholeCompressedMeshIsNoLargerThanGltfpacksGeometry) {
    for (const auto& [file, vertex_bytes, index_bytes] : gltfpack_sizes) {
        const Scene scene = model(file);
        for (const Settings& settings : {compression_alone, gltfpack_precision}) {
            EXPECT_LE(build_with(scene, settings).size(), vertex_bytes + index_bytes) << file;
        }
    }
}

TEST_F(Corpus, MadeTangentsAgreeWithThoseThatFlightHelmetCameWith) {
    // Blended triangles keep their order, so the two can be compared corner by corner.
    Scene scene = model(gltfpack_sizes[0].file);
    for (Material& material : scene.materials) material.body.alpha_mode = material::AlphaMode::Blend;
    const Scene given = prepared(scene), made = prepared(scene, {{"remake_tangents", true}});
    double corners = 0, agreeing = 0;
    for (std::size_t mesh = 0; mesh < given.meshes.size(); ++mesh) {
        const Subset theirs = unwelded(given.meshes[mesh].subsets[0]), ours = unwelded(made.meshes[mesh].subsets[0]);
        ASSERT_EQ(ours.positions, theirs.positions);
        for (std::size_t i = 0; i < ours.tangents.size(); ++i, ++corners) {
            const Vec4 &a = ours.tangents[i], &b = theirs.tangents[i];
            agreeing += a[3] == b[3] && distance({a[0], a[1], a[2]}, {b[0], b[1], b[2]}) < 0.1;
        }
    }
    EXPECT_GT(agreeing / corners, 0.95);
}

TEST_F(Corpus, FlightHelmetsLevelsReachTheirRatios) {
    const Numbers ratios{0.5, 0.25};
    const MeshProduct product = product_of(model(gltfpack_sizes[0].file), {{"lod_ratios", ratios}});
    std::array<double, 3> corners{};
    for (const auto& node : product.nodes) {
        for (const auto& lod : node.lods) corners.at(lod.stored.level) += lod.draws[0].indices.count;
    }
    for (std::size_t i = 0; i < ratios.size(); ++i) EXPECT_NEAR(corners[i + 1] / corners[0], ratios[i], 0.02);
}

} // namespace
} // namespace smelt::test
