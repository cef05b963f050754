#pragma once

#include "texture/container/foreign_texels.hpp"

namespace smelt::texture {

/// One of Valve's image formats.
struct VtfFormat {
    /// Valve's name, in lower case.
    std::string_view name;
    /// As version 7.5 numbers it.
    int id;
    /// What it is read as, and written from.
    Format format;
    /// How its texels differ from that format's, if they do.
    std::optional<ForeignTexel> foreign;
    /// 0, 1, or 8 for any more.
    int alpha_bits = 0;
    /// Pure blue stands for a transparent texel.
    bool blue_screen = false;

    /// Nothing if that minor version has no number for it.
    std::optional<int> id_in(int version) const;

    /// Only Strata Source loads it.
    bool is_strata() const { return id >= 69; }
};

std::span<const VtfFormat> all_vtf_formats();

/// These give null if there is none.
const VtfFormat* find_vtf_format(std::string_view name);
const VtfFormat* find_vtf_format(int id, int version);
const VtfFormat* find_vtf_format(Format format);

} // namespace smelt::texture
