#pragma once

#include "model/exchange/collada/curve.hpp"
#include "model/exchange/collada/transforms.hpp"

namespace smelt::model::exchange::collada {

struct Channel {
    /// A <node> or a <morph>.
    Element target;
    /// Which of a node's steps it drives.
    std::size_t step = 0;
    std::optional<Step::Kind> kind;
    /// The first of the step's numbers, or of the weights, that it drives. All that it drives are in range.
    std::size_t first = 0;
    Curve curve;
};

/// Nothing if it has no keys or, with a warning, if it drives something that a clip can't hold.
std::optional<Channel> read_channel(Document& document, Element channel);

} // namespace smelt::model::exchange::collada
