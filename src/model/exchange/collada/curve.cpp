#include "model/exchange/collada/curve.hpp"

#include "model/math.hpp"

#include <fmt/core.h>

namespace smelt::model::exchange::collada {
namespace {

using Shape = Curve::Shape;

constexpr std::size_t matrix_size = 16;
/// Each halves the error in time, which ends below what a float can tell.
constexpr int bisections = 30;

Shape parse_shape(Document& document, std::string_view name, bool has_tangents) {
    if (name == "STEP") return Shape::Step;
    if (name == "BEZIER") return has_tangents ? Shape::Bezier : Shape::Linear;
    if (name == "HERMITE") return has_tangents ? Shape::Hermite : Shape::Linear;
    if (name != "LINEAR") document.warn(fmt::format("keys with the interpolation {} are taken as linear", quote(name)));
    return Shape::Linear;
}

double bezier(const std::array<double, 4>& points, double s) {
    const double r = 1 - s;
    return r * r * r * points[0] + 3 * r * s * (r * points[1] + s * points[2]) + s * s * s * points[3];
}

struct Point {
    double time = 0;
    double value = 0;
};

/// A tangent has a time and a value for each column or, in older files, the value alone. `reach` is a third of the
/// stretch, and negative before a key.
Point control_point(const Curve& curve, Shape shape, std::size_t key, std::size_t column, double reach) {
    const Source& tangents = reach > 0 ? curve.out_tangents : curve.in_tangents;
    const bool has_time = tangents.width() >= 2 * curve.values.width();
    const double value = tangents.at(key, has_time ? 2 * column + 1 : column), key_time = curve.times[key];
    if (shape == Shape::Bezier) return {has_time ? tangents.at(key, 2 * column) : key_time + reach, value};
    const double third = (reach > 0 ? 1.0 : -1.0) / 3;
    return {key_time + (has_time ? tangents.at(key, 2 * column) * third : reach),
            curve.values.at(key, column) + value * third};
}

double evaluate_cubic(const Curve& curve, std::size_t key, std::size_t column, double time) {
    const double start = curve.times[key], end = curve.times[key + 1];
    const Point after = control_point(curve, curve.shapes[key], key, column, (end - start) / 3),
                before = control_point(curve, curve.shapes[key], key + 1, column, (start - end) / 3);
    double low = 0, high = 1;
    for (int i = 0; i < bisections; ++i) {
        const double middle = (low + high) / 2;
        (bezier({start, after.time, before.time, end}, middle) < time ? low : high) = middle;
    }
    return bezier({curve.values.at(key, column), after.value, before.value, curve.values.at(key + 1, column)}, low);
}

/// Blending the numbers of two matrices would shrink whatever turns between them.
void blend_matrices(const Curve& curve, std::size_t key, double fraction, std::span<double> numbers) {
    const auto transform = [&](std::size_t at) {
        return decompose(glm::transpose(to_matrix(curve.values.read<matrix_size>(at))));
    };
    const Transform from = transform(key), to = transform(key + 1);
    const auto mix = [&](const Vec3& a, const Vec3& b) {
        return to_floats(to_vector(a) * (1 - fraction) + to_vector(b) * fraction);
    };
    const glm::dmat4 matrix =
        to_matrix(Transform{mix(from.translation, to.translation),
                            to_floats(interpolate(to_rotation(from.rotation), to_rotation(to.rotation), fraction)),
                            mix(from.scale, to.scale)});
    for (int i = 0; i < std::ssize(numbers); ++i) numbers[i] = matrix[i % 4][i / 4];
}

} // namespace

std::optional<Curve> read_curve(Document& document, Element sampler) {
    const Source times = document.numbers(required_input(sampler, "INPUT"));
    if (times.count == 0) return std::nullopt;
    Curve curve{.values = document.numbers(required_input(sampler, "OUTPUT"))};
    for (std::size_t key = 0; key < times.count; ++key) curve.times.push_back(times.at(key, 0));
    if (!std::ranges::is_sorted(curve.times)) throw Error("an animation's times don't ascend");
    if (curve.values.count < times.count) throw Error("an animation doesn't have a value for each time");

    const auto read_tangents = [&](const char* semantic, Source& tangents) {
        const Element input = find_input(sampler, semantic);
        if (input) tangents = document.numbers(input, curve.values.width());
        if (input && tangents.count < times.count) throw Error("an animation doesn't have a tangent for each time");
        return !input.empty();
    };
    const bool has_tangents =
        read_tangents("IN_TANGENT", curve.in_tangents) && read_tangents("OUT_TANGENT", curve.out_tangents);
    if (const Element input = find_input(sampler, "INTERPOLATION")) {
        for (const std::string_view name : document.names(input))
            curve.shapes.push_back(parse_shape(document, name, has_tangents));
    }
    curve.shapes.resize(times.count, curve.shapes.empty() ? Shape::Linear : curve.shapes.back());
    return curve;
}

void evaluate(const Curve& curve, float time, std::span<double> numbers) {
    const auto next = static_cast<std::size_t>(std::ranges::upper_bound(curve.times, time) - curve.times.begin());
    const std::size_t key = next == 0 ? 0 : next - 1;
    for (std::size_t column = 0; column < numbers.size(); ++column) numbers[column] = curve.values.at(key, column);
    if (next == 0 || next == curve.times.size() || time == curve.times[key] || curve.shapes[key] == Shape::Step) return;

    const double start = curve.times[key], fraction = (time - start) / (curve.times[next] - start);
    if (curve.shapes[key] == Shape::Linear && curve.is_matrix) return blend_matrices(curve, key, fraction, numbers);
    for (std::size_t column = 0; column < numbers.size(); ++column) {
        numbers[column] = curve.shapes[key] == Shape::Linear
                              ? numbers[column] + (curve.values.at(next, column) - numbers[column]) * fraction
                              : evaluate_cubic(curve, key, column, time);
    }
}

} // namespace smelt::model::exchange::collada
