#pragma once

// A variant is a texture built once more, for a use that its own preset doesn't suit. "rock.png#normal" is rock.png
// built as a normal map, into rock.normal.dds.

#include "project/scan.hpp"

namespace smelt::project {

/// Any thread may call.
class Variants {
public:
    Variants(const Inventory& inventory, const Config& config, const ScanOptions& options,
             const engine::AssetIndex& index)
        : inventory_(inventory), config_(config), options_(options), index_(index) {}

    /// The asset's variant for a preset; nothing if the asset suits it as it is, or has no such settings.
    std::optional<engine::Asset> for_use(std::size_t asset, const std::string& preset);

    /// Nothing if it isn't a variant's name.
    std::optional<engine::Asset> named(const std::string& name);

private:
    engine::Recipes recipes_for(const Choice& choice, const std::string& preset) const;

    const Inventory& inventory_;
    const Config& config_;
    const ScanOptions& options_;
    const engine::AssetIndex& index_;
    std::mutex mutex_;
    /// Null where no variant is needed.
    std::map<std::pair<Choice, std::string>, engine::Recipes> recipes_;
};

} // namespace smelt::project
