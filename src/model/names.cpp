#include "model/names.hpp"

#include "base/paths.hpp"
#include "base/patterns.hpp"
#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace smelt::model {
namespace {

/// In bytes. File systems allow 255, and a product's name adds to it.
constexpr std::size_t longest_file_name = 160;

/// Old exporters wrote names in their machine's code page. Spelling such bytes out keeps different names different.
std::string as_utf8(std::string_view text) {
    const bool valid = is_utf8(text);
    std::string kept;
    for (const unsigned char c : text) {
        kept += c == 0 || (c >= 0x80 && !valid) ? fmt::format("%{:02X}", c) : std::string(1, static_cast<char>(c));
    }
    return compose(kept);
}

bool matches(const std::string& regex, std::string_view name) {
    static thread_local std::map<std::string, PatternSet> compiled;
    const auto [entry, is_new] = compiled.try_emplace(regex);
    if (is_new) {
        entry->second.add(regex);
        entry->second.seal();
    }
    std::vector<int> found;
    entry->second.match(name, found);
    return !found.empty();
}

template <typename T>
void make_unique(std::vector<T>& items, UniqueNames::Use use, const char* fallback) {
    std::vector<std::string*> names(items.size());
    std::ranges::transform(items, names.begin(), [](T& item) { return &item.name; });
    UniqueNames(use, fallback).make_unique(names);
}

} // namespace

std::string UniqueNames::tidy(std::string_view wanted) const {
    std::string name = as_utf8(wanted);
    if (use_ == Use::File) {
        const auto is_forbidden = [](unsigned char c) {
            return c < ' ' || std::string_view(R"(/\:*?"<>|)").find(static_cast<char>(c)) != std::string_view::npos;
        };
        std::ranges::replace_if(name, is_forbidden, '_');
        name.resize(std::min(name.size(), longest_file_name));
        while (!is_utf8(name)) name.pop_back();
        name = trim(name, " .");
        if (matches(R"((con|prn|aux|nul|com\d|lpt\d)(\..*)?)", name)) name.insert(0, "_"); // Windows' devices.
    }
    return name.empty() ? fallback_ : name;
}

std::string UniqueNames::key_of(const std::string& name) const {
    return use_ == Use::File ? fold_case(name) : name;
}

std::string UniqueNames::take(std::string_view wanted) {
    const std::string base = tidy(wanted);
    std::string name = base;
    while (!taken_.try_emplace(key_of(name), 1).second) name = fmt::format("{}_{}", base, ++taken_[key_of(base)]);
    return name;
}

void UniqueNames::make_unique(const std::vector<std::string*>& names) {
    // A real "arm_2" keeps its name, even if a second "arm" comes before it.
    std::vector<std::string*> repeated;
    for (std::string* name : names) {
        const bool is_empty = name->empty();
        *name = tidy(*name);
        if (is_empty || !taken_.try_emplace(key_of(*name), 1).second) repeated.push_back(name);
    }
    for (std::string* name : repeated) *name = take(*name);
}

std::string add_image(Scene& scene, Image image) {
    for (const Image& earlier : scene.images) {
        if (earlier.paths == image.paths && earlier.embedded == image.embedded) return earlier.name;
    }
    if (image.name.empty() && !image.paths.empty()) image.name = file_name_of(normal_path(image.paths.front()));
    if (matches(R"(.+\.(png|jpe?g|tga|tiff?|bmp|psd|webp|dds|ktx2|exr|hdr))", image.name)) {
        image.name.resize(without_extension(image.name).size());
    }
    const std::string base = UniqueNames(UniqueNames::Use::File, "image").take(image.name);
    std::set<std::string> taken;
    for (const Image& earlier : scene.images) {
        if (std::string key = fold_case(earlier.name); key.starts_with(fold_case(base))) taken.insert(std::move(key));
    }
    image.name = base;
    for (int number = 2; taken.contains(fold_case(image.name)); ++number)
        image.name = fmt::format("{}_{}", base, number);
    return scene.images.emplace_back(std::move(image)).name;
}

void tidy_names(Scene& scene) {
    using enum UniqueNames::Use;
    make_unique(scene.nodes, Label, "node");
    make_unique(scene.meshes, Label, "mesh");
    make_unique(scene.materials, File, "material");
    make_unique(scene.clips, File, "clip");
    for (Mesh& mesh : scene.meshes) make_unique(mesh.targets, Label, "target");
    for (Node& node : scene.nodes) {
        Properties tidied;
        for (const auto& [name, value] : node.properties) tidied[as_utf8(name)] = {value.numbers, as_utf8(value.text)};
        node.properties = std::move(tidied);
    }
}

} // namespace smelt::model
