#pragma once

// Mod Companion's asset files: JSON that names an asset's content files, game files and texture options.

#include "base/options.hpp"
#include "project/dialect.hpp"

#include <nlohmann/json_fwd.hpp>

namespace smelt::source {

constexpr std::string_view mca_extension = ".mca";
constexpr std::size_t max_mca_size = 1 << 20;
constexpr int max_mca_depth = 32;

struct Mca {
    std::string id;
    /// "texture", "model" or "material".
    std::string type;
    std::string display_name;
    /// Normal paths inside the mod's content folder, and inside its game folder.
    std::vector<std::string> content_files;
    std::vector<std::string> game_files;
    /// Only those that it gives, as the texture compilers' options hold them.
    Settings vtf_options;

    /// The first reason why it can't be converted. The members above then hold what could be read.
    std::optional<Diagnostic> problem;
    /// It says something wrong, rather than only too little.
    bool is_malformed = false;
    std::vector<Diagnostic> warnings;
};

/// Throws Error, at `file` and a line, only if it is no JSON object within the limits above.
Mca read_mca(std::string_view text, const std::string& file);
nlohmann::ordered_json parse_mca(std::string_view text, const std::string& file);

/// The keys of `vtfOptions`.
std::span<const Option> mca_options();

/// Throws Error, with the nearest spelling, if there is none of that name.
const Option& mca_option(std::string_view name);

/// A file with an id that follows from `seed`, and the members of `fields`.
std::string new_mca(std::string_view seed, const nlohmann::ordered_json& fields);

/// Sets members, or removes those that are null. Other keys, their order, and the file's indentation and line ends
/// stay.
std::string with_fields(std::string_view text, const std::string& file, const nlohmann::ordered_json& fields);

/// The same for the members of `vtfOptions`, in Mod Companion's spelling. Throws Error for a bad key or value.
std::string with_options(std::string_view text, const std::string& file, const project::SettingChanges& changes);

} // namespace smelt::source
