#include "model/fbx/shapes.hpp"

#include "model/fbx/bake.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace smelt::model::fbx {
namespace {

constexpr double whole = 100;

struct Shape {
    const Record* record;
    double stop = whole;
    /// In percent, by offset; may be empty.
    std::vector<double> strengths;
};

/// Fades between the two stops around `percent`, of which the plain mesh at zero is one, and goes on beyond the ends.
void weigh(std::span<const double> stops, double percent, std::span<float> weights) {
    std::ranges::fill(weights, 0);
    const std::size_t zero = std::ranges::lower_bound(stops, 0.0) - stops.begin();
    const auto stop = [&](std::size_t i) { return i == zero ? 0 : stops[i - (i > zero)]; };
    std::size_t upper = 1;
    while (upper < stops.size() && stop(upper) < percent) ++upper;
    const double span = stop(upper) - stop(upper - 1);
    const double share = span > 0 ? (percent - stop(upper - 1)) / span : 1;
    if (upper - 1 != zero) weights[upper - 1 - (upper - 1 > zero)] = static_cast<float>(1 - share);
    if (upper != zero) weights[upper - (upper > zero)] = static_cast<float>(share);
}

class ShapeReader {
public:
    ShapeReader(Geometry& geometry, Budget& budget) : geometry_(geometry), budget_(budget) {}

    void add_slider(const Object& object, std::string_view property, const std::string& name,
                    std::vector<Shape> shapes) {
        if (shapes.empty()) return;
        std::ranges::stable_sort(shapes, {}, &Shape::stop);
        // Blender writes a record where the others write a property.
        const double rest = object.properties.has_own(property) ? object.properties.number(property, 0)
                                                                : object["DeformPercent"].value().number;
        Slider& slider = sliders.emplace_back(Slider{&object, property, rest});
        for (const Shape& shape : shapes) slider.stops.push_back(shape.stop);
        std::vector<float> weights(shapes.size());
        weigh(slider.stops, slider.rest, weights);
        for (std::size_t i = 0; i < shapes.size(); ++i) {
            const bool is_between = i + 1 < shapes.size();
            geometry_.mesh.targets.push_back(
                {is_between ? fmt::format("{}_{:g}", name, shapes[i].stop) : name, weights[i]});
            add_morphs(shapes[i], name);
        }
    }

    std::vector<Slider> sliders;

private:
    /// By control point, the position of its offset.
    std::vector<std::int32_t> find_offsets(const Record& indices, std::size_t offset_count,
                                           const std::string& name) const {
        const auto points = indices.numbers<std::int32_t>();
        if (points.size() > offset_count) indices.fail(fmt::format("shape '{}' has too few offsets", name));
        std::vector<std::int32_t> offsets(geometry_.point_count, none);
        for (std::size_t i = 0; i < points.size(); ++i) {
            if (static_cast<std::size_t>(points[i]) >= offsets.size()) {
                indices.fail(fmt::format("shape '{}' has a vertex index out of range: {}, with {} to choose from", name,
                                         points[i], offsets.size()));
            }
            offsets[points[i]] = static_cast<std::int32_t>(i);
        }
        return offsets;
    }

    void add_morphs(const Shape& shape, const std::string& name) {
        const Record& record = *shape.record;
        const auto positions = record["Vertices"].numbers<float>(), normals = record["Normals"].numbers<float>();
        const auto offset_of = find_offsets(record["Indexes"], positions.size() / 3, name);
        // Most exporters write zeros here.
        const bool has_normals = normals.size() == positions.size() &&
                                 std::ranges::any_of(normals, [](float number) { return number != 0; }) &&
                                 std::ranges::all_of(normals, [](float number) { return std::isfinite(number); });
        const auto offset = [&](const std::vector<float>& list, std::size_t i) {
            const double strength = shape.strengths.size() == list.size() / 3 ? shape.strengths[i] / whole : 1;
            return to_floats(glm::dvec3(list[3 * i], list[3 * i + 1], list[3 * i + 2]) * strength);
        };
        for (std::size_t i = 0; i < geometry_.origins.size(); ++i) {
            Subset& subset = geometry_.mesh.subsets[i];
            Morph& morph = subset.morphs.emplace_back();
            const std::vector<std::int32_t>& points = geometry_.origins[i].points;
            for (std::uint32_t vertex = 0; vertex < points.size(); ++vertex) {
                const std::int32_t found = offset_of[points[vertex]];
                if (found == none) continue;
                morph.vertices.push_back(vertex);
                morph.positions.push_back(offset(positions, found));
                if (has_normals && !subset.normals.empty()) morph.normals.push_back(offset(normals, found));
            }
            budget_.spend(sizeof(Morph) + points.size() + morph.vertices.size() * sizeof(Vec4), "blend shapes");
        }
        budget_.spend(geometry_.point_count + positions.size(), "blend shapes");
    }

    Geometry& geometry_;
    Budget& budget_;
};

std::vector<Shape> shapes_of(const Object& channel) {
    std::vector<Shape> shapes;
    for (const Object* shape : channel.parts("Geometry", "Shape")) shapes.push_back({shape->record});
    std::vector<double> stops = channel["FullWeights"].numbers<double>();
    if (shapes.size() == 1 && stops.size() > 1) {
        // Blender puts a shape's vertex group here.
        shapes.front().strengths = std::move(stops);
        return shapes;
    }
    for (std::size_t i = 0; i < std::min(shapes.size(), stops.size()); ++i) {
        if (std::isnormal(stops[i])) shapes[i].stop = stops[i];
    }
    return shapes;
}

} // namespace

std::vector<Slider> read_shapes(const Object& object, Geometry& geometry, Budget& budget) {
    ShapeReader reader(geometry, budget);
    // Up to FBX 7.1, a mesh holds its shapes itself, each with a property of the same name.
    for (const Record& record : *object.record) {
        if (record.name != "Shape") continue;
        reader.add_slider(object, record.value().text, record.unescape(record.value().text), {{&record}});
    }
    for (const Object* deformer : object.parts("Deformer", "BlendShape")) {
        for (const Object* channel : deformer->parts("Deformer", "BlendShapeChannel")) {
            // Maya writes "blendShape1.smile".
            const std::size_t prefix = channel->name.starts_with(deformer->name + '.') ? deformer->name.size() + 1 : 0;
            reader.add_slider(*channel, "DeformPercent", channel->name.substr(prefix), shapes_of(*channel));
        }
    }
    return std::move(reader.sliders);
}

void add_weight_tracks(Import& import, std::span<const Slider> sliders, int node) {
    Scene& scene = import.scene;
    std::vector<float> rest;
    for (const MorphTarget& target : scene.meshes[scene.nodes[node].mesh].targets)
        rest.push_back(target.default_weight);
    for (std::size_t i = 0; i < import.takes.size() && !sliders.empty(); ++i) {
        const Take& take = import.takes[i];
        import.budget.spend(sliders.size() * take.layers.size() * sizeof(double), "animation");
        Signal signal{.width = rest.size()};
        std::vector<Channel> channels;
        for (const Slider& slider : sliders) {
            channels.emplace_back(take, *slider.object, slider.property, glm::dvec3(slider.rest))
                .list_curves(signal.curves);
        }
        signal.evaluate = [&](double tick, std::span<float> row) {
            for (std::size_t slider = 0; slider < sliders.size(); ++slider) {
                const std::vector<double>& stops = sliders[slider].stops;
                weigh(stops, channels[slider].at(tick).x, row.first(stops.size()));
                row = row.subspan(stops.size());
            }
        };
        add_track(scene.clips[i], node, Track::Path::Weights, sample_signal(signal, take, import.budget), 0, rest);
    }
}

} // namespace smelt::model::fbx
