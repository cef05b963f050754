#pragma once

// A CRYENGINE texture keeps its settings in its image and its presets in rc.ini. This shows them as any texture's.

#include "agent/routes/common.hpp"
#include "dialects/cryengine/textures/properties.hpp"

namespace smelt::agent {

bool is_crytif(const engine::Asset& asset);

/// These give the keys in which its answers differ from another texture's.
Json describe_crytif_type(const KeptProject& project);
Json describe_crytif(const KeptProject& project, engine::Target target, const engine::Record& record);
Json describe_crytif_preview(const KeptProject& project, std::size_t platform, const std::string& settings,
                             std::span<const std::string> notes);

/// An image's own settings as a request would leave them. Throws Error for an unknown key or preset.
cryengine::Properties apply_to_crytif(const KeptProject& project, cryengine::Properties settings, const Json& request);

} // namespace smelt::agent
