#include "dialects/cryengine/models/xml.hpp"

#include "base/text.hpp"
#include "dialects/cryengine/models/limits.hpp"

#include <algorithm>
#include <sstream>

namespace smelt::cryengine {
namespace {

/// It stops at the first node that is too deep, whose indentation alone could take gigabytes to save.
struct DepthCheck : pugi::xml_tree_walker {
    bool for_each(pugi::xml_node&) override { return depth() <= deepest_settings; }
};

} // namespace

XmlFile::XmlFile(Bytes bytes, std::string file) : path(std::move(file)), bytes_(std::move(bytes)) {
    refuse_large_settings(bytes_, {path});
    const pugi::xml_parse_result result =
        document_.load_buffer(bytes_.data(), bytes_.size(), pugi::parse_default | pugi::parse_comments);
    if (!result) throw Error(place_at(result.offset), "this isn't valid XML: " + fold_case(result.description()));
    if (DepthCheck check; !document_.traverse(check))
        throw Error(Place{path}, "elements are nested more than " + std::to_string(deepest_settings) + " deep");
}

Place XmlFile::place_at(std::ptrdiff_t offset) const {
    const auto end = bytes_.begin() + std::clamp<std::ptrdiff_t>(offset, 0, std::ssize(bytes_));
    return {path, 1 + static_cast<int>(std::count(bytes_.begin(), end, '\n'))};
}

Bytes XmlFile::save() const {
    std::ostringstream text;
    document_.save(text, " ", pugi::format_default | pugi::format_no_declaration, pugi::encoding_utf8);
    return to_bytes(text.str());
}

bool is_named(pugi::xml_node node, std::string_view name) {
    return node.type() == pugi::node_element && fold_case(node.name()) == fold_case(name);
}

pugi::xml_node child_named(pugi::xml_node parent, std::string_view name) {
    return parent.find_child([&](pugi::xml_node child) { return is_named(child, name); });
}

std::string attribute_of(pugi::xml_node node, std::string_view name) {
    return node.find_attribute([&](pugi::xml_attribute one) { return fold_case(one.name()) == fold_case(name); })
        .value();
}

} // namespace smelt::cryengine
