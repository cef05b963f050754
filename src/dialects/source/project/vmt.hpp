#pragma once

#include "dialects/source/text/keyvalues.hpp"

#include <span>

namespace smelt::source {

/// A texture or a material that a material names.
struct MaterialReference {
    /// In lower case: "$basetexture".
    std::string key;
    /// From a mod's folder: "materials/rock/moss.vtf".
    std::string path;
    int line = 0;
};

struct Vmt {
    std::string shader;
    KeyValue body;
    /// The material that a `patch` changes.
    MaterialReference base;

    bool is_patch() const { return !base.path.empty(); }

    /// Whether a patch gives a parameter a value, and so hides what its base gives.
    bool sets(std::string_view key) const;

    /// Whether it has the parameter whatever any base has. A patch's `replace` only changes those that are there.
    bool introduces(std::string_view key) const;

    /// In the file's order, less `base` and the names that the engine supplies. `further_keys` name textures too.
    std::vector<MaterialReference> references(std::span<const std::string> further_keys = {}) const;
};

/// Throws Error, at `file` and a line, if it is no material.
Vmt read_vmt(std::string_view text, const std::string& file = {});

} // namespace smelt::source
