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

    /// Whether the asset is a texture that doesn't suit that use as it is.
    bool is_needed(std::size_t asset, const std::string& preset, std::size_t platform) const;

    /// Of a texture.
    engine::Asset make(std::size_t asset, const std::string& preset);

    /// Nothing if it isn't a variant's name.
    std::optional<engine::Asset> named(const std::string& name);

private:
    bool is_texture(std::size_t asset) const;
    engine::Recipes recipes_for(const Choice& choice, const std::string& preset) const;

    const Inventory& inventory_;
    const Config& config_;
    const ScanOptions& options_;
    const engine::AssetIndex& index_;
    std::mutex mutex_;
    std::map<std::pair<Choice, std::string>, engine::Recipes> recipes_;
};

} // namespace smelt::project
