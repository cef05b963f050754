#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace smelt::cryengine {

/// What the statistics and the inspector say of a compiled texture.
struct TextureFacts {
    std::string preset;
    /// As `pixelformat` spells it, after the alpha adjustment.
    std::string format;
    int width = 0;
    int height = 0;
    int mips = 0;
    /// The halvings that `reduce` brought about.
    int reduce = 0;
    /// It has alpha, in its own format or attached.
    bool alpha = false;
    /// Bytes of texels: of the main image, of the attached alpha, and of the main image had `reduce` been 0.
    std::uint64_t memory = 0;
    std::uint64_t attached_memory = 0;
    std::uint64_t unreduced_memory = 0;

    bool operator==(const TextureFacts&) const = default;
};

/// Lines that people can read too.
std::vector<std::string> notes_of(const TextureFacts& facts);

/// Nothing unless those lines are among the notes.
std::optional<TextureFacts> facts_in(std::span<const std::string> notes);

} // namespace smelt::cryengine
