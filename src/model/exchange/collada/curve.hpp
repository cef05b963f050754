#pragma once

#include "model/exchange/collada/document.hpp"

namespace smelt::model::exchange::collada {

/// A <sampler>. It has at least one key, and its times ascend.
struct Curve {
    enum class Shape { Step, Linear, Bezier, Hermite };

    std::vector<float> times;
    /// Of the stretch after each key.
    std::vector<Shape> shapes;
    Source values;
    Source in_tangents;
    Source out_tangents;
    /// Whether its values are whole matrices.
    bool is_matrix = false;
};

/// Nothing if it has no keys.
std::optional<Curve> read_curve(Document& document, Element sampler);

/// Writes the `curve.values.width()` numbers that it has at `time`. It holds still beyond its ends.
void evaluate(const Curve& curve, float time, std::span<double> numbers);

} // namespace smelt::model::exchange::collada
