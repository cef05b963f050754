#pragma once

// Questions that only a project can answer.

#include "engine/context.hpp"

namespace smelt::engine {

namespace topic {

/// From the project's root.
constexpr std::string_view source_folder = "source folder";
/// The subject is a Wanted, and the answer a serialized Reference.
constexpr std::string_view reference = "reference to";

} // namespace topic

/// An asset that a source names.
struct Wanted {
    std::string type;
    /// What it is to be used as. Empty takes it as it is; otherwise it may be a variant built with this preset.
    std::string preset;
    /// Beside the asset that asks, or else from the source folder.
    std::string name;

    std::string to_subject() const;
    static Wanted from_subject(std::string_view subject);
};

struct Reference {
    std::string asset;
    /// What a game loads.
    std::string product;

    static auto fields(auto& self, auto& visit) { return visit(self.asset, self.product); }
};

/// Finds the asset, requires it, and returns its product's name. Throws Error, with the nearest match, if there is
/// none.
std::string require_product(Context& context, const Wanted& wanted);

} // namespace smelt::engine
