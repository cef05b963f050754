#include "dialects/cryengine/textures/preset_choice.hpp"

#include "base/text.hpp"
#include "dialects/cryengine/textures/keys.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace smelt::cryengine {
namespace {

constexpr auto suffix_presets = std::to_array<std::pair<std::string_view, const char*>>({
    {"_cch", "ColorChart"},
    {"_bump", "NormalsFromDisplacement"},
    {"_spec", "Reflectance"},
    {"_ddn", "Normals"},
    {"_ddna", "NormalsWithSmoothness"},
});

/// Only the last `*` ever needs to take more, so no mask is slow.
bool matches(std::string_view mask, std::string_view name) {
    std::size_t in_mask = 0, in_name = 0, after_star = 0, star_end = 0;
    while (in_name < name.size()) {
        if (in_mask < mask.size() && mask[in_mask] == '*') {
            after_star = ++in_mask;
            star_end = in_name;
        } else if (in_mask < mask.size() && (mask[in_mask] == '?' || mask[in_mask] == name[in_name])) {
            ++in_mask;
            ++in_name;
        } else if (after_star > 0) {
            in_mask = after_star;
            in_name = ++star_end;
        } else {
            return false;
        }
    }
    return mask.find_first_not_of('*', in_mask) == std::string_view::npos;
}

struct Match {
    std::string preset;
    std::size_t mask_length = 0;
};

/// Longest mask first, and otherwise in the file's order.
std::vector<Match> matching_presets(const Ini& ini, const Platform& platform, std::string_view file_name) {
    const std::string name = fold_case(file_name);
    std::vector<Match> found;
    for (std::string& preset : ini.preset_names()) {
        const std::string masks = fold_case(setting(ini.preset(preset, platform), "filemasks"));
        std::size_t longest = 0;
        for (const std::string_view mask : split(masks, ',')) {
            if (matches(trim(mask), name)) longest = std::max(longest, trim(mask).size());
        }
        if (longest > 0) found.push_back({std::move(preset), longest});
    }
    std::ranges::stable_sort(found, std::greater(), &Match::mask_length);
    return found;
}

const char* standard_preset(const ImageTraits& image) {
    for (const auto& [suffix, preset] : suffix_presets) {
        if (has_suffix(image.file_name, suffix)) return preset;
    }
    if (has_suffix(image.file_name, "_cm") || fold_case(image.file_name).ends_with(".hdr")) {
        return is_cube_shaped(image.width, image.height) ? "EnvironmentProbeHDR" : "ReferenceImage";
    }
    if (!std::has_single_bit<unsigned>(image.width) || !std::has_single_bit<unsigned>(image.height)) {
        return "ReferenceImage";
    }
    return image.has_alpha ? "AlbedoWithGenericAlpha" : "Albedo";
}

/// An older rc.ini has a standard preset under a name that is now its alias.
std::string as_named_in(const Ini& ini, const std::string& standard) {
    if (ini.find_preset(standard)) return standard;
    // The alpha adjustment makes up the difference between these two.
    const std::string wanted = standard == "AlbedoWithGenericAlpha" ? "Albedo" : standard;
    for (const std::string& name : ini.preset_names()) {
        if (name != wanted && Ini::built_in().find_preset(name) == wanted) return name;
    }
    return standard;
}

} // namespace

bool has_suffix(std::string_view file_name, std::string_view suffix) {
    const std::string name = fold_case(file_name) + '.';
    for (std::size_t at = name.find(suffix); at != std::string::npos; at = name.find(suffix, at + 1)) {
        const char next = name[at + suffix.size()];
        if (next == '_' || next == '.') return true;
    }
    return false;
}

bool is_cube_shaped(int width, int height) {
    return width == 6 * height || width == 2 * height || 3 * width == 4 * height || 4 * width == 3 * height;
}

std::string choose_preset(const Ini& ini, const Platform& platform, const ImageTraits& image) {
    const std::vector<Match> found = matching_presets(ini, platform, image.file_name);
    const std::size_t longest = found.empty() ? 0 : found.front().mask_length;
    const std::vector<std::string> standard = Ini::built_in().preset_names();
    // A stock rc.ini has variants with the very masks of standard presets, which must not take their files.
    const bool standard_is_as_close = std::ranges::any_of(found, [&](const Match& match) {
        return match.mask_length == longest && std::ranges::any_of(standard, [&](const std::string& name) {
                   return fold_case(name) == fold_case(match.preset);
               });
    });
    return found.empty() || standard_is_as_close ? as_named_in(ini, standard_preset(image)) : found.front().preset;
}

} // namespace smelt::cryengine
