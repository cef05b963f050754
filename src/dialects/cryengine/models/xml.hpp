#pragma once

// XML whose names match in any letter case, as CRYENGINE's do.

#include "base/bytes.hpp"
#include "base/error.hpp"

#include <pugixml.hpp>

namespace smelt::cryengine {

class XmlFile {
public:
    /// Throws Error at the line of a mistake.
    XmlFile(Bytes bytes, std::string file);

    pugi::xml_node root() const { return document_.document_element(); }
    Place place_of(pugi::xml_node node) const { return place_at(node.offset_debug()); }

    /// With its comments, in UTF-8.
    Bytes save() const;

    const std::string path;

private:
    Place place_at(std::ptrdiff_t offset) const;

    Bytes bytes_;
    pugi::xml_document document_;
};

bool is_named(pugi::xml_node node, std::string_view name);
pugi::xml_node child_named(pugi::xml_node parent, std::string_view name);

/// Empty if there is none.
std::string attribute_of(pugi::xml_node node, std::string_view name);

} // namespace smelt::cryengine
