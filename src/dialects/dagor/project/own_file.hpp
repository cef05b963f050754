#pragma once

// The BLK that holds an asset's own settings. A virtual asset gets one when a setting is saved, and that replaces it.

#include "dialects/dagor/project/translator.hpp"
#include "project/dialect.hpp"

namespace smelt::dagor {

project::ForeignSettings describe_settings(const Description& asset, const Translator& translator,
                                           std::size_t platform);

/// For a class with a built-in compiler. `source` is the file that its settings' paths start beside.
project::EditedSettings edit_settings(const Description& asset, const std::string& source, const Translator& translator,
                                      BlkFiles files, const project::SettingChanges& changes);

} // namespace smelt::dagor
