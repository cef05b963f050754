#include "model/exchange/exchange.hpp"

#include "model/exchange/formats.hpp"

#include <fmt/core.h>
#include <pugixml.hpp>

namespace smelt::model {

std::vector<Importer> exchange_importers() {
    using namespace exchange;
    // Those with a signature come first.
    return {
        {{".dae"},
         {"mesh", "skeleton", "animation", "material", "texture"},
         is_collada,
         read_collada,
         fmt::format("pugixml {}", PUGIXML_VERSION)},
        {{".bvh"}, {"skeleton", "animation"}, is_bvh, read_bvh},
        {{".ply"}, {"mesh", "material", "texture"}, is_ply, read_ply},
        {{".stl"}, {"mesh"}, is_stl, read_stl},
        {{".obj"}, {"mesh", "material", "texture"}, is_obj, read_obj},
    };
}

} // namespace smelt::model
