#pragma once

// Where products go when they are packed. These settings shape no product, so changing one builds nothing.

#include "engine/record.hpp"
#include "project/scan.hpp"

namespace smelt::project {

/// `pack` and `export`, which every type of asset has.
std::span<const Option> shipping_options();

/// Throws Error for a value that can't name a pack's file.
void check_shipping_setting(const Setting& setting);

struct Shipping {
    /// In lower case, and without ".pack". One that ends in ".dxp.bin" is Dagor's kind.
    std::string pack;
    bool is_exported = true;
    Place export_place;
    /// Of the asset file that stands for this product, if any.
    std::string id;
};

class ShippingRules {
public:
    ShippingRules(const Config& config, const ScanOptions& options, const Inventory& inventory)
        : config_(config), options_(options), inventory_(inventory), index_(inventory.catalog) {}

    /// Both count in the catalog.
    Shipping of_asset(std::size_t asset, std::size_t platform) const;

    /// One for each. The parts of a model may have asset files of their own.
    std::vector<Shipping> of_products(std::size_t asset, std::size_t platform,
                                      std::span<const engine::Product> products) const;

    /// An importer's assets have the type that it hands them to.
    const std::string& type_of(std::size_t asset) const;

private:
    Shipping resolve_for(std::size_t asset, std::size_t platform, const AssetFile* part) const;

    const Config& config_;
    const ScanOptions& options_;
    const Inventory& inventory_;
    engine::AssetIndex index_;
};

} // namespace smelt::project
