#pragma once

#include "base/bytes.hpp"
#include "dialects/cryengine/textures/properties.hpp"

#include <optional>

namespace smelt::cryengine {

/// An image's .exportsettings, if it has one.
std::optional<std::string> sidecar_of(const std::string& image);

/// The settings that an image carries: in its sidecar if it has one or is no TIFF, and otherwise inside it.
class OwnSettings {
public:
    explicit OwnSettings(const std::string& image);

    Properties read() const;

    /// To add to. An image with none starts with the one that keeps it as it is, since having any would otherwise halve
    /// a large one.
    Properties read_for_editing() const;

    /// What `file` would hold with these instead.
    Bytes with(const Properties& settings) const;

    std::string file;

private:
    Bytes bytes_;
    bool is_inside_ = false;
};

} // namespace smelt::cryengine
