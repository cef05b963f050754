#include "fixtures.hpp"
#include "support/files.hpp"

#include <filesystem>
#include <sstream>

namespace smelt::test::fbx {
namespace {

struct Reference {
    std::string model;
    std::string posed;
    std::string take;
    double time;
    bool is_z_up = false;
};

/// In metres with Y up, from an OBJ in centimetres.
std::vector<Vec3> read_points(const std::string& path, bool is_z_up) {
    std::istringstream text{std::string(as_text(load(path)))};
    std::vector<Vec3> points;
    for (std::string word; text >> word;) {
        float x = 0, y = 0, z = 0;
        if (word != "v" || !(text >> x >> y >> z)) continue;
        points.push_back(is_z_up ? Vec3{x / 100, z / 100, -y / 100} : Vec3{x / 100, y / 100, z / 100});
    }
    return points;
}

std::vector<Vec3> pose_all(const Scene& scene, const Reference& reference) {
    const Clip& clip =
        scene.clips.at(std::ranges::find(scene.clips, reference.take, &Clip::name) - scene.clips.begin());
    const Pose pose = pose_at(scene, clip, reference.time - clip.start);
    std::vector<Vec3> points;
    for (int node = 0; node < std::ssize(scene.nodes); ++node) {
        if (scene.nodes[node].mesh == none) continue;
        std::ranges::copy(posed_positions(scene, node, pose, world_matrices(scene, pose)), std::back_inserter(points));
    }
    return points;
}

/// How many of `points` have none of `others` within `reach`.
std::ptrdiff_t count_strays(const std::vector<Vec3>& points, std::vector<Vec3> others, float reach) {
    std::ranges::sort(others);
    return std::ranges::count_if(points, [&](const Vec3& point) {
        return std::none_of(std::ranges::lower_bound(others, Vec3{point[0] - reach}),
                            std::ranges::upper_bound(others, Vec3{point[0] + reach}), [&](const Vec3& other) {
                                return glm::distance(to_vector(point), to_vector(other)) <= reach;
                            });
    });
}

float longest_side(const std::vector<Vec3>& points) {
    float longest = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const auto [low, high] = std::ranges::minmax(points, {}, [&](const Vec3& point) { return point[axis]; });
        longest = std::max(longest, high[axis] - low[axis]);
    }
    return longest;
}

TEST(FbxCorpus, EveryFileImportsWithoutAWarning) {
    const auto folder = corpus_path("models/fbx");
    if (!folder) GTEST_SKIP();
    int count = 0;
    for (const auto& entry : std::filesystem::directory_iterator(*folder)) {
        if (entry.path().extension() != ".fbx") continue;
        std::vector<std::string> warnings;
        EXPECT_FALSE(load_scene(load(entry.path()), &warnings).nodes.empty()) << entry.path();
        EXPECT_THAT(warnings, testing::IsEmpty()) << entry.path();
        ++count;
    }
    EXPECT_GT(count, 0);
}

TEST(FbxCorpus, PosesAreWithinAThousandthOfTheExportersOwn) {
    const auto folder = corpus_path("models/fbx");
    if (!folder) GTEST_SKIP();
    const std::string kenney = "maya_kenney_character_7700_binary", sausage = "maya_game_sausage_7500_ascii_combined";
    const std::string skin = "max_transformed_skin_7500_binary";
    const std::vector<Reference> references{{kenney, "maya_kenney_character_4", "Take 001", 4.0 / 24},
                                            {kenney, "maya_kenney_character_9", "Take 001", 9.0 / 24},
                                            {sausage, "maya_game_sausage_wiggle_10", "wiggle", 10.0 / 24},
                                            {sausage, "maya_game_sausage_spin_7", "spin", 27.0 / 24},
                                            {sausage, "maya_game_sausage_deform_8", "deform", 48.0 / 24},
                                            {skin, "max_transformed_skin_5", "Take 001", 5.0 / 30, true},
                                            {skin, "max_transformed_skin_15", "Take 001", 15.0 / 30, true}};
    for (const Reference& reference : references) {
        const auto ours = pose_all(load_scene(load(*folder + '/' + reference.model + ".fbx")), reference);
        const auto theirs = read_points(*folder + "/reference/" + reference.posed + ".obj", reference.is_z_up);
        ASSERT_FALSE(theirs.empty());
        const float reach = longest_side(theirs) / 1000;
        EXPECT_EQ(count_strays(ours, theirs, reach), 0) << reference.posed;
        EXPECT_EQ(count_strays(theirs, ours, reach), 0) << reference.posed;
    }
}

} // namespace
} // namespace smelt::test::fbx
