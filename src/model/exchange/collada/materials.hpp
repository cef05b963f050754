#pragma once

#include "model/exchange/collada/document.hpp"

namespace smelt::model::exchange::collada {

/// Which of a subset's UV sets each name in an effect stands for.
using UvBindings = std::map<std::string_view, std::uint32_t>;

/// Reads a <material> and its effect, and adds its images to the scene.
Material read_material(Document& document, Element material, const UvBindings& bindings, Scene& scene);

/// Whether an exporter's <extra> says so of an effect or a geometry.
bool is_double_sided(Element element);

} // namespace smelt::model::exchange::collada
