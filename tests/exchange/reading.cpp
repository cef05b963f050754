#include "exchange/reading.hpp"

#include "base/error.hpp"
#include "model/exchange/exchange.hpp"
#include "model/pose.hpp"
#include "model/validate.hpp"
#include "support/seeds.hpp"

#include <random>

namespace smelt::test {
namespace {

model::Pose pose_of(const Scene& scene, std::optional<double> time) {
    return time ? model::pose_at(scene, scene.clips.at(0), *time) : model::rest_pose(scene);
}

glm::dvec3 area_of(const Subset& subset, std::size_t first) {
    const auto corner = [&](int i) { return model::to_vector(subset.positions[subset.indices[first + i]]); };
    return glm::cross(corner(1) - corner(0), corner(2) - corner(0)) / 2.0;
}

} // namespace

Scene Reading::scene(std::string_view file) {
    const model::ImportHost host{.read =
                                     [&](const std::string& path) {
                                         return other_files.contains(path) ? std::optional(as_bytes(other_files[path]))
                                                                           : std::nullopt;
                                     },
                                 .warn = [&](std::string message) { warnings.push_back(std::move(message)); }};
    const std::vector<model::Importer> importers = model::exchange_importers();
    const auto importer = std::ranges::find(importers, std::vector{extension}, &model::Importer::extensions);
    Scene read = importer->read(as_bytes(file), host);
    model::validate(read);
    keep_seed(extension.substr(1), as_bytes(file));
    return read;
}

std::string Reading::error(std::string_view file) {
    try {
        scene(file);
        return "";
    } catch (const Error& failure) {
        return std::to_string(failure.diagnostic().place.line) + ": " + failure.what();
    }
}

std::vector<std::string> recognized_as(std::string_view file) {
    std::vector<std::string> extensions;
    for (const model::Importer& importer : model::exchange_importers()) {
        if (importer.recognizes(as_bytes(file))) extensions.push_back(importer.extensions.front());
    }
    return extensions;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    EXPECT_THAT(text, HasSubstr(std::string(from)));
    for (std::size_t at = text.find(from); at != text.npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

std::vector<std::string> as_people_save(const std::string& text) {
    return {
        "\xef\xbb\xbf" + text,     replaced(text, "\n", "\r\n"),      replaced(text, "\n", "\r"),
        replaced(text, " ", "\t"), replaced(text, "\n", "  \n\n\t "), text.substr(0, text.find_last_not_of('\n') + 1)};
}

void expect_survives_damage(Reading reading, const std::string& file) {
    const std::array<std::string_view, 9> splinters{"",     "-1",  "0", "99999999999", "4000000000",
                                                    "1e38", "nan", " ", "\n"};
    std::mt19937 random(1);
    int refused = 0;
    for (int round = 0; round < 1500; ++round) {
        std::string damaged = file;
        for (int change = 0; change <= round % 3; ++change) {
            // Most changes go to a digit, since those get past the syntax.
            std::size_t at = random() % damaged.size();
            if (round % 4 != 0) at = std::min(damaged.find_first_of("0123456789", at), damaged.size() - 1);
            damaged.replace(at, 1, splinters[random() % splinters.size()]);
        }
        refused += !reading.error(damaged).empty();
    }
    EXPECT_GT(refused, 0);
}

const model::Node& node_named(const Scene& scene, std::string_view name) {
    return scene.nodes.at(std::ranges::find(scene.nodes, name, &model::Node::name) - scene.nodes.begin());
}

std::vector<std::string> node_names(const Scene& scene) {
    std::vector<std::string> names(scene.nodes.size());
    std::ranges::transform(scene.nodes, names.begin(), &model::Node::name);
    return names;
}

Vec3 position_of(const Scene& scene, std::string_view node, std::optional<double> time) {
    const auto worlds = model::world_matrices(scene, pose_of(scene, time));
    return model::to_floats(glm::dvec3(worlds[&node_named(scene, node) - scene.nodes.data()][3]));
}

std::vector<Vec3> world_corners(const Scene& scene, std::optional<double> time) {
    const model::Pose pose = pose_of(scene, time);
    const auto worlds = model::world_matrices(scene, pose);
    std::vector<Vec3> corners;
    for (int node = 0; node < std::ssize(scene.nodes); ++node) {
        if (scene.nodes[node].mesh == model::none) continue;
        const std::vector<Vec3> positions = model::posed_positions(scene, node, pose, worlds);
        std::size_t first = 0;
        for (const Subset& subset : scene.meshes[scene.nodes[node].mesh].subsets) {
            for (const std::uint32_t index : subset.indices) corners.push_back(positions[first + index]);
            first += subset.positions.size();
        }
    }
    return corners;
}

double area_facing_z(const Subset& subset) {
    double area = 0;
    for (std::size_t i = 0; i < subset.indices.size(); i += 3) area += area_of(subset, i).z;
    return area;
}

double total_area(const Subset& subset) {
    double area = 0;
    for (std::size_t i = 0; i < subset.indices.size(); i += 3) area += glm::length(area_of(subset, i));
    return area;
}

} // namespace smelt::test
