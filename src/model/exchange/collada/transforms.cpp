#include "model/exchange/collada/transforms.hpp"

#include "base/portable_math.hpp"

#include <fmt/core.h>

namespace smelt::model::exchange::collada {
namespace {

/// Both in the order of Step::Kind.
constexpr std::array<std::string_view, 5> step_names{"translate", "rotate", "scale", "matrix", "lookat"};
constexpr std::array<std::size_t, 5> step_sizes{3, 4, 3, 16, 9};

/// The cosine between two axes that counts as a shear. Files often keep only four or six decimals.
constexpr double visible_shear = 1e-3;

glm::dmat4 look_at(const glm::dvec3& eye, const glm::dvec3& interest, const glm::dvec3& up) {
    const glm::dvec3 back = eye - interest, side = glm::cross(up, back);
    glm::dmat4 matrix(1);
    if (glm::length(side) > 0)
        matrix = glm::dmat3(glm::normalize(side), glm::normalize(glm::cross(back, side)), glm::normalize(back));
    matrix[3] = glm::dvec4(eye, 1);
    return matrix;
}

bool is_sheared(const glm::dmat3& axes) {
    return std::ranges::any_of(std::array{0, 1, 2}, [&](int axis) {
        const glm::dvec3 &a = axes[axis], &b = axes[(axis + 1) % 3];
        return std::abs(glm::dot(a, b)) > visible_shear * glm::length(a) * glm::length(b);
    });
}

void warn_of_shear(Document& document, Element node) {
    document.warn(fmt::format("the node {} is sheared, and the shear is left out", quote(name_of(node))));
}

} // namespace

Step read_step(Element element, Step::Kind kind) {
    Step step{kind, attribute(element, "sid"), numbers_in(element)};
    const std::size_t size = step_sizes[static_cast<std::size_t>(kind)];
    if (step.numbers.size() != size)
        throw Error(fmt::format("<{}> has {} numbers where {} belong", element.name(), step.numbers.size(), size));
    return step;
}

std::vector<Step> read_steps(Document& document, Element node) {
    std::vector<Step> steps;
    for (const Element child : node.children()) {
        if (is(child, "skew") && number_in(child).value_or(0) != 0) warn_of_shear(document, node);
        const auto name = std::ranges::find(step_names, child.name());
        if (name == step_names.end()) continue;
        const auto kind = static_cast<Step::Kind>(name - step_names.begin());
        steps.push_back(document.within(child, [&] { return read_step(child, kind); }));
    }
    return steps;
}

glm::dmat4 to_matrix(const Step& step) {
    const std::vector<double>& numbers = step.numbers;
    const auto vector = [&](std::size_t at) { return glm::dvec3(numbers[at], numbers[at + 1], numbers[at + 2]); };
    glm::dmat4 matrix(1);
    switch (step.kind) {
    case Step::Kind::Translate: matrix[3] = glm::dvec4(vector(0), 1); break;
    case Step::Kind::Scale:
        for (int axis = 0; axis < 3; ++axis) matrix[axis][axis] = numbers[axis];
        break;
    case Step::Kind::Rotate:
        if (const double half = numbers[Step::angle] / 360; glm::length(vector(0)) > 0)
            matrix = to_matrix(glm::dquat(portable_cos_pi(half), glm::normalize(vector(0)) * portable_sin_pi(half)));
        break;
    case Step::Kind::Matrix:
        for (int i = 0; i < 16; ++i) matrix[i % 4][i / 4] = numbers[i];
        break;
    case Step::Kind::LookAt: matrix = look_at(vector(0), vector(3), vector(6)); break;
    }
    return matrix;
}

Transform combine(Document& document, Element node, std::span<const Step> steps) {
    glm::dmat4 matrix(1);
    for (const Step& step : steps) matrix *= to_matrix(step);
    if (is_sheared(matrix)) warn_of_shear(document, node);
    return decompose(matrix);
}

} // namespace smelt::model::exchange::collada
