#pragma once

// Questions that only a project can answer.

#include "engine/context.hpp"

namespace smelt::engine {

namespace topic {

/// From the project's root.
constexpr std::string_view source_folder = "source folder";
/// The subject is a Wanted, and the answer a serialized Reference.
constexpr std::string_view reference = "reference to";
/// The same, but an empty answer says that there is none. A name that starts with "**/" is looked for everywhere.
constexpr std::string_view optional_reference = "search for";
/// The subject is a Wanted whose name follows the asking asset's stem; the answer is serialized optional Settings.
constexpr std::string_view part_settings = "settings of the";
/// The subject is a Wanted whose name is a folder; the answer is the serialized names of the assets of that type there
/// and below, sorted.
constexpr std::string_view assets_in_folder = "list of every";

} // namespace topic

/// An asset that a source names.
struct Wanted {
    std::string type;
    /// What it is to be used as. Empty takes it as it is; otherwise it may be a variant built with this preset.
    std::string preset;
    /// Beside the source of the asset that asks or, unless it starts with "./", from the source folder.
    std::string name;

    std::string to_subject() const;
    static Wanted from_subject(std::string_view subject);
};

struct Reference {
    std::string asset;
    /// What a game loads.
    std::string product;
    /// From the project's root.
    std::string source;

    static auto fields(auto& self, auto& visit) { return visit(self.asset, self.product, self.source); }
};

/// Throws Error, with the nearest match, if there is no such asset.
Reference find_reference(Context& context, const Wanted& wanted);

/// Nothing if there is none.
std::optional<Reference> look_for(Context& context, const Wanted& wanted);

/// The effective settings for something inside the source, such as an embedded image; nothing if it is to be ignored.
/// `part.name` is what follows the asset's stem in its name: "/wood.png". A part of an internal type takes its settings
/// from the whole, so only those of its own asset file come back.
std::optional<Settings> settings_of_part(Context& context, const Wanted& part);

/// The assets of a type in a folder and below it. The folder is seen from the asking asset's or, after "/", from the
/// source folder.
std::vector<std::string> list_assets(Context& context, const std::string& type, const std::string& folder);

} // namespace smelt::engine
