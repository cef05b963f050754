#include "dialects/source/project/vmt.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "dialects/source/text/words.hpp"

#include <algorithm>

namespace smelt::source {
namespace {

/// Any of these may have a digit after it. So may all others that end in "texture".
constexpr std::string_view texture_keys =
    "$bumpmap $normalmap $detail $envmap $envmapmask $selfillummask $iris $dudvmap $flowmap $bumpmask $bumpcompress "
    "$bumpstretch $compress $stretch $maskmap $masks $parallaxmap $lightmap $sheenmap $sheenmapmask $flowbounds "
    "$displacementmap $selfillummap $detailnormal";
constexpr std::string_view material_keys = "$bottommaterial $crackmaterial $underwateroverlay $fallbackmaterial "
                                           "$modelmaterial $translucent_material";

bool names_texture(std::string_view key) {
    key = key.substr(0, key.find_last_not_of("0123456789") + 1);
    const bool is_parameter = key.starts_with('$') || key.starts_with('%');
    return is_among(key, texture_keys) || (is_parameter && key.ends_with("texture"));
}

/// Without a test in front, as in "GPU>=1?$bumpmap".
std::string parameter_of(const KeyValue& entry) {
    return fold_case(entry.key.substr(entry.key.find('?') + 1));
}

/// A number switches the parameter off, and the engine draws the rest itself.
bool names_no_file(std::string_view value) {
    const std::string name = fold_case(value);
    return name.find_first_not_of("0123456789.- \t") == name.npos || name.starts_with("_rt_") || name == "env_cubemap";
}

std::string path_of(std::string_view value, std::string_view extension) {
    std::string path = normal_path(trim(value, "/\\ \t"));
    const std::string given = fold_case(extension_of(path));
    if (is_among(given, ".vtf .vmt .tga .psd")) path.resize(path.size() - given.size());
    return path.append(extension);
}

void gather(const KeyValue& block, std::span<const std::string> further_keys, std::vector<MaterialReference>& found) {
    for (const KeyValue& entry : block.children) {
        if (!entry.applies() || entry.is("proxies")) continue;
        gather(entry, further_keys, found);
        if (names_no_file(entry.value)) continue;
        const std::string key = parameter_of(entry);
        const bool is_texture = names_texture(key) || std::ranges::count(further_keys, key) > 0;
        if (is_texture || is_among(key, material_keys)) {
            found.push_back({key, "materials/" + path_of(entry.value, is_texture ? ".vtf" : ".vmt"), entry.line});
        }
    }
}

bool has_parameter(const KeyValue& entry, std::string_view key) {
    const auto has_it = [&](const KeyValue& child) { return has_parameter(child, key); };
    return entry.applies() && (parameter_of(entry) == key || std::ranges::any_of(entry.children, has_it));
}

} // namespace

bool Vmt::introduces(std::string_view key) const {
    const auto has_it = [&](const KeyValue& entry) { return !entry.is("replace") && has_parameter(entry, key); };
    return std::ranges::any_of(body.children, has_it);
}

bool Vmt::sets(std::string_view key) const {
    const auto has_it = [&](const KeyValue& block) { return block.find(key) != nullptr; };
    return std::ranges::any_of(body.children, has_it);
}

std::vector<MaterialReference> Vmt::references(std::span<const std::string> further_keys) const {
    std::vector<MaterialReference> found;
    gather(body, further_keys, found);
    return found;
}

Vmt read_vmt(std::string_view text, const std::string& file) {
    KeyValue root = read_keyvalues(text, file);
    const auto first = std::ranges::find_if(root.children, &KeyValue::applies);
    if (first == root.children.end() || !first->is_block) {
        throw Error(Place{file, first == root.children.end() ? 1 : first->line},
                    "a material must start with its shader's name and a block");
    }
    Vmt vmt{first->key, std::move(*first)};
    if (!vmt.body.is("patch")) return vmt;
    const KeyValue* include = vmt.body.find("include");
    if (!include || trim(include->value).empty()) {
        throw Error(Place{file, vmt.body.line}, "this patch has no `include`");
    }
    vmt.base = {"include", path_of(include->value, ".vmt"), include->line};
    return vmt;
}

} // namespace smelt::source
