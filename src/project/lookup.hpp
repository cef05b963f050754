#pragma once

#include "engine/references.hpp"
#include "project/variants.hpp"
#include "script/script.hpp"

namespace smelt::project {

/// Finds and makes the assets that others name. Any thread may call.
class Lookup {
public:
    Lookup(const Inventory& inventory, const Config& config, const ScanOptions& options, const script::Script* script)
        : inventory_(inventory), config_(config), options_(options), script_(script), index_(inventory.catalog),
          variants_(inventory, config, options, index_) {}

    /// A variant, or what a script's rule makes.
    std::optional<engine::Asset> make(const std::string& name);

    /// The answers to the topics of these names.
    std::string reference(const engine::Asset& from, std::size_t platform, std::string_view subject);
    std::string optional_reference(const engine::Asset& from, std::size_t platform, std::string_view subject);
    std::string part_settings(const engine::Asset& from, std::size_t platform, std::string_view subject) const;
    std::string assets_in_folder(const engine::Asset& from, std::size_t platform, std::string_view subject) const;

private:
    std::optional<engine::Reference> find(const std::string& folder, const engine::Wanted& wanted,
                                          std::size_t platform);
    std::optional<std::size_t> find_anywhere(const std::string& folder, std::string_view file_name);
    engine::Reference refer_to(std::size_t position, const engine::Wanted& wanted, std::size_t platform);
    std::string folder_of_source(const engine::Asset& asset) const;
    const std::string& type_of(const engine::Asset& asset) const;
    std::string nearest(const std::string& folder, const engine::Wanted& wanted) const;

    const Inventory& inventory_;
    const Config& config_;
    const ScanOptions& options_;
    const script::Script* script_;
    engine::AssetIndex index_;
    Variants variants_;
    std::once_flag file_names_indexed_;
    std::unordered_multimap<std::string, std::size_t> by_folded_file_name_;
};

} // namespace smelt::project
