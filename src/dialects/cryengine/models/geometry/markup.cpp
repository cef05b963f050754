#include "dialects/cryengine/models/geometry/markup.hpp"

#include "base/text.hpp"
#include "dialects/cryengine/models/config.hpp"

#include <pugixml.hpp>

#include <algorithm>

namespace smelt::cryengine {
namespace {

using Element = pugi::xml_node;

constexpr std::string_view export_prefix = "cryexportnode_", white_space = " \t\r\n";

std::string_view attribute(Element element, const char* name) {
    return trim(element.attribute(name).value(), white_space);
}

/// Finds what the importer made of an element. It calls each by its name or else its id, and keeps their order.
class Namesakes {
public:
    explicit Namesakes(const auto& items) {
        for (int i = 0; i < std::ssize(items); ++i) unclaimed_.emplace(items[i].name, i);
    }

    int claim(Element element) {
        const std::string_view name = attribute(element, attribute(element, "name").empty() ? "id" : "name");
        const auto [first, end] = unclaimed_.equal_range(name);
        return first == end ? model::none : unclaimed_.extract(first).mapped();
    }

private:
    std::multimap<std::string_view, int> unclaimed_;
};

/// One to a line, without the file's indentation.
std::string properties_of(Element node) {
    std::vector<std::string> lines;
    for (const Element extra : node.children("extra")) {
        for (const Element technique : extra.children("technique")) {
            if (fold_case(attribute(technique, "profile")) != "cryengine") continue;
            for (const std::string_view line : split(technique.child_value("properties"), '\n')) {
                if (!trim(line, white_space).empty()) lines.emplace_back(trim(line, white_space));
            }
        }
    }
    return join(lines, "\n");
}

ExportNode read_export(std::string_view name, int node, std::string_view properties) {
    constexpr std::string_view type_key = "filetype=";
    ExportNode result{std::string(name), node};
    std::string words = fold_case(properties);
    std::ranges::replace_if(words, [](char c) { return c == '\n' || c == '\t' || c == ';'; }, ' ');
    for (const std::string_view word : split(words, ' ')) {
        if (word.starts_with(type_key)) result.file_type = word.substr(type_key.size());
        if (word == "donotmerge" || word == "donotmerge=1" || word == "donotmerge=true") result.merges = false;
    }
    // These name a model together with its clips.
    if (result.file_type == "cgaanm" || result.file_type == "chrcaf") result.file_type.resize(3);
    return result;
}

/// A clip's id is "<clip>-<name>". Either part may hold a dash, so the longest name wins.
void assign_clip(std::string_view id, int index, std::vector<ExportNode>& exports) {
    for (std::size_t dash = id.find('-'); dash != id.npos; dash = id.find('-', dash + 1)) {
        const auto owner = std::ranges::find(exports, id.substr(dash + 1), &ExportNode::name);
        if (owner != exports.end()) return owner->clips.push_back({index, std::string(id.substr(0, dash))});
    }
}

} // namespace

Markup read_markup(ByteView file, const model::Scene& scene) {
    Markup markup;
    pugi::xml_document document;
    if (!is_xml(file) || !document.load_buffer(file.data(), file.size())) return markup;
    const Element root = document.child("COLLADA");

    Namesakes nodes(scene.nodes);
    root.child("library_visual_scenes").find_node([&](Element element) {
        const int node = std::string_view(element.name()) == "node" ? nodes.claim(element) : model::none;
        if (node == model::none) return false;
        const std::string_view id = attribute(element, "id");
        std::string properties = properties_of(element);
        if (fold_case(id).starts_with(export_prefix)) {
            markup.exports.push_back(read_export(id.substr(export_prefix.size()), node, properties));
        } else if (!properties.empty()) {
            markup.properties[node] = std::move(properties);
        }
        return false;
    });

    Namesakes clips(scene.clips);
    for (const Element library : root.children("library_animation_clips")) {
        for (const Element clip : library.children("animation_clip")) {
            if (const int index = clips.claim(clip); index != model::none)
                assign_clip(attribute(clip, "id"), index, markup.exports);
        }
    }
    markup.has_physics = !root.child("library_physics_models").child("physics_model").child("rigid_body").empty();
    return markup;
}

} // namespace smelt::cryengine
