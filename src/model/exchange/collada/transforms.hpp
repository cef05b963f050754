#pragma once

// A node's transform is a list of steps, any number of which an animation may change.

#include "model/exchange/collada/document.hpp"
#include "model/math.hpp"

namespace smelt::model::exchange::collada {

struct Step {
    enum class Kind { Translate, Rotate, Scale, Matrix, LookAt };
    /// Where a rotation has its degrees, after its axis.
    static constexpr std::size_t angle = 3;

    Kind kind = Kind::Matrix;
    std::string_view sid;
    /// As many as its kind needs. A matrix goes row by row.
    std::vector<double> numbers;
};

/// Throws Error if the element has the wrong number of numbers.
Step read_step(Element element, Step::Kind kind);

/// Outermost first.
std::vector<Step> read_steps(Document& document, Element node);

glm::dmat4 to_matrix(const Step& step);

/// Warns, naming `node`, if it has to drop a shear.
Transform combine(Document& document, Element node, std::span<const Step> steps);

using model::to_matrix;

} // namespace smelt::model::exchange::collada
