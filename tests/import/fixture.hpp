#pragma once

#include "cli/harness/scenario.hpp"
#include "model/scene.hpp"

namespace smelt::test {

using testing::Contains;

/// "hips(hand)", a triangle that is bound to the hand, the clip "wave", and the material "Skin" with an embedded colour
/// map and normal map.
model::Scene hero();

/// A square of two triangles whose material, "Wood", has the texture at `texture`, in crate.mtl.
void write_crate(const TempFolder& folder, const std::string& path, const std::string& texture, float size = 1);

struct Models : Scenario {
    using Scenario::write;
    void write(const std::string& name, const model::Scene& scene) const;

    /// A value of what `smelt dump` says of a product.
    std::string in(const std::string& product, const std::string& pointer) const {
        return smelt({"dump", "--json", "game/pc/" + product}).at(pointer);
    }
};

} // namespace smelt::test
