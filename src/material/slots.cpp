#include "base/patterns.hpp"
#include "material/material.hpp"

namespace smelt::material {

std::string preset_for_slot(std::string_view slot) {
    // The first that matches wins, so "normal_mask" and "color_mask" are masks. Short words must stand alone.
    static constexpr std::array<std::pair<const char*, const char*>, 4> uses{{
        {"data", ".*mask.*"},
        {"normal", ".*(normal|nrm|ddn).*"},
        {"data", ".*(rough|metal|gloss|smoothness|occlusion|height|displace|bump|opacity|thickness|transmission).*|"
                 "(.*[^a-z])?(ao|orm|rma|mra)(_?(map|tex|texture))?([^a-z].*)?"},
        {"color", ".*(colou?r|albedo|diffuse|emissi).*"},
    }};
    static const PatternSet patterns = [] {
        PatternSet set;
        for (const auto& use : uses) set.add(use.second);
        set.seal();
        return set;
    }();
    std::vector<int> found;
    patterns.match(slot, found);
    return found.empty() ? "" : uses.at(found.front()).first;
}

} // namespace smelt::material
