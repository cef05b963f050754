#include "model/fbx/import.hpp"
#include "model/pose.hpp"

#include <fmt/core.h>
#include <glm/common.hpp>

#include <algorithm>
#include <limits>
#include <numbers>

namespace smelt::model::fbx {
namespace {

/// A view of 60 degrees is this high at a distance of one.
constexpr double view_height = 2 / std::numbers::sqrt3;

double metres_in(std::string_view unit, double fallback) {
    constexpr std::array<std::pair<std::string_view, double>, 9> units{{{"mm", 0.001},
                                                                        {"cm", 0.01},
                                                                        {"dm", 0.1},
                                                                        {"m", 1},
                                                                        {"km", 1000},
                                                                        {"in", 0.0254},
                                                                        {"ft", 0.3048},
                                                                        {"yd", 0.9144},
                                                                        {"mi", 1609.344}}};
    for (const auto& [name, metres] : units) {
        if (name == unit) return metres;
    }
    return fallback;
}

struct Box {
    glm::dvec3 low{std::numeric_limits<double>::max()};
    glm::dvec3 high{std::numeric_limits<double>::lowest()};

    void add(const Box& other) { *this = {glm::min(low, other.low), glm::max(high, other.high)}; }
    double diagonal() const { return low.x <= high.x ? glm::length(high - low) : 0; }
};

/// By node, around all that rests in and below it.
std::vector<Box> measure(Import& import) {
    const Scene& scene = import.scene;
    const Pose pose = rest_pose(scene);
    const std::vector<glm::dmat4> worlds = world_matrices(scene, pose);
    std::vector<Box> boxes(scene.nodes.size());
    for (int node = static_cast<int>(boxes.size()) - 1; node >= 0; --node) {
        if (scene.nodes[node].mesh != none) {
            const std::vector<Vec3> points = posed_positions(scene, node, pose, worlds);
            import.budget.spend(points.size(), "instances");
            for (const Vec3& point : points) boxes[node].add({to_vector(point), to_vector(point)});
        }
        if (scene.nodes[node].parent != none) boxes[scene.nodes[node].parent].add(boxes[node]);
    }
    return boxes;
}

/// Where a level ends; zero if it doesn't. `size` is the group's, if its thresholds are shares of the screen.
double threshold(const Object& group, int level, std::optional<double> size, double metres_per_unit) {
    auto property = group.properties.find(fmt::format("Thresholds|Level{}", level));
    if (!property) return 0;
    const double value = property->values.next().number;
    if (!(value > 0)) return 0;
    if (size) return *size / (view_height * value / 100);
    return value * metres_in(property->values.next().text, metres_per_unit) / metres_per_unit;
}

} // namespace

void add_lod_groups(Import& import, double metres_per_unit) {
    std::vector<Node>& nodes = import.scene.nodes;
    std::vector<Box> boxes;
    for (const Model& model : import.models) {
        const Object* group = model.object->part("NodeAttribute", "LodGroup");
        if (!group) continue;
        std::optional<double> size;
        if (group->properties.integer("ThresholdsUsedAsPercentage") != 0) {
            if (boxes.empty()) boxes = measure(import);
            size = boxes[model.node].diagonal();
        }
        Detail detail;
        Detail* last = nullptr;
        for (const Object* child : model.object->parts("Model")) {
            const Model& level = *import.model_of.at(child);
            if (level.parent != &model) continue;
            const int top = nodes[level.node].parent == model.node ? level.node : nodes[level.node].parent;
            detail.farthest = static_cast<float>(threshold(*group, detail.level, size, metres_per_unit));
            last = &nodes[top].detail.emplace(detail);
            detail = {detail.level + 1, detail.farthest};
        }
        if (last) last->farthest = 0;
    }
}

} // namespace smelt::model::fbx
