#pragma once

#include "engine/references.hpp"
#include "model/scene.hpp"

namespace smelt::compilers {

/// On the artist's machine, whichever system that ran.
bool is_absolute_anywhere(std::string_view path);

/// Where an image that a model refers to may lie, relative to the model, the likeliest first.
std::vector<std::string> places_beside_model(const model::Image& image, const std::string& prefix);

/// Where an image turned out to be. With neither, it is missing, and a warning has said where Smelt looked.
struct FoundImage {
    std::optional<engine::Reference> asset;
    /// Of an embedded image, or of a file that is no asset.
    std::optional<ByteView> bytes;
};

/// Follows the settings `texture` and `texture_prefix`. The asset suits `preset`, unless that is empty.
FoundImage find_image(engine::Context& context, const model::Image& image, ByteView embedded,
                      const std::string& preset);

/// The `file` of the entry of a `material` or `texture` setting that has one of these names; empty if there is none.
std::string replacement_for(std::span<const Settings> entries, std::span<const std::string> names);

} // namespace smelt::compilers
