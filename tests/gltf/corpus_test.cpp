#include "base/paths.hpp"
#include "gltf_file.hpp"
#include "model/exchange/exchange.hpp"
#include "model/fbx/fbx.hpp"
#include "model/math.hpp"
#include "model/mesh/mesh.hpp"
#include "model/names.hpp"
#include "model/validate.hpp"
#include "scenes.hpp"
#include "support/files.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <list>

namespace smelt::model::test {
namespace {

using smelt::test::load;

/// As the compiler hands it to write_glb. Nothing if the file isn't a model.
std::optional<Scene> prepared_scene(const std::string& path) {
    std::vector<Importer> importers = exchange_importers();
    importers.insert(importers.end(), {gltf_importer(), fbx_importer()});
    const auto importer = std::ranges::find_if(
        importers, [&](const Importer& each) { return std::ranges::count(each.extensions, extension_of(path)) > 0; });
    if (importer == importers.end()) return std::nullopt;

    std::list<Bytes> neighbours;
    const auto read_neighbour = [&](const std::string& name) -> std::optional<ByteView> {
        const std::string neighbour = join_path(folder_of(path), name);
        if (!std::filesystem::exists(neighbour)) return std::nullopt;
        return neighbours.emplace_back(load(neighbour));
    };
    Scene scene = importer->read(load(path), {read_neighbour});
    tidy_names(scene);
    validate(scene);
    prepare_meshes(scene, complete_settings(mesh_options()));
    return scene;
}

void expect_same_pose(const Scene& found, const Scene& source, int clip, double time) {
    const std::vector<Vec3> expected = corners_at(source, clip, time), corners = corners_at(found, clip, time);
    ASSERT_EQ(corners.size(), expected.size());
    double error = 0, size = 0;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        error = std::max(error, glm::distance(to_vector(corners[i]), to_vector(expected[i])));
        size = std::max(size, glm::length(to_vector(expected[i])));
    }
    EXPECT_LE(error, size * 1e-5);
}

TEST(GlbCorpus, EveryModelPassesTheValidatorAndReadsBack) {
    const auto folder = smelt::test::corpus_path("models");
    if (!folder) GTEST_SKIP();
    std::map<std::string, Bytes> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(*folder)) {
        SCOPED_TRACE(entry.path().string());
        const std::optional<Scene> source = prepared_scene(entry.path());
        if (!source) continue;
        const Bytes& file = files[entry.path().filename().string() + ".glb"] = write_glb(*source);
        const Scene found = read(file);
        EXPECT_EQ(difference(found, *source), "");
        expect_same_pose(found, *source, none, 0);
        if (!source->clips.empty()) expect_same_pose(found, *source, 0, source->clips[0].duration / 3);
    }
    EXPECT_FALSE(files.empty());
    EXPECT_EQ(validator_errors(files), "");
}

} // namespace
} // namespace smelt::model::test
