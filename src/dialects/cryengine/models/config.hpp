#pragma once

// XML and JSON settings as one kind of tree, in which the letter case of keys doesn't matter.

#include "base/bytes.hpp"

#include <string>

namespace smelt::cryengine {

/// An element or an attribute; a member of an object or an item of a list.
struct ConfigNode {
    /// With its case folded. Empty for an item.
    std::string key;
    std::string text;
    std::vector<ConfigNode> children;

    /// The first child of that name, or else an empty node.
    const ConfigNode& operator[](std::string_view name) const;

    /// Both throw Error if the text is neither empty nor of that type. No number may be negative.
    double number(double fallback) const;
    bool flag() const;

    /// Those of its children.
    std::vector<std::string> texts() const;
};

bool is_xml(ByteView file);

/// The root element, or the outermost value. Both throw Error, with a line, if the file is broken.
ConfigNode read_xml(ByteView file);
ConfigNode read_json(ByteView file);

} // namespace smelt::cryengine
