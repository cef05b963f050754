#include "dialects/cryengine/textures/facts.hpp"

#include <fmt/core.h>

#include <cinttypes>
#include <cstdio>

namespace smelt::cryengine {
namespace {

/// What follows `label` in the first note that starts with it.
std::optional<std::string> after(std::span<const std::string> notes, std::string_view label) {
    for (const std::string& note : notes) {
        if (note.starts_with(label)) return note.substr(label.size());
    }
    return std::nullopt;
}

} // namespace

std::vector<std::string> notes_of(const TextureFacts& facts) {
    return {"preset: " + facts.preset, "format: " + facts.format,
            fmt::format("size: {}x{}, mips {}, reduce {}", facts.width, facts.height, facts.mips, facts.reduce),
            facts.alpha ? "alpha: yes" : "alpha: no",
            fmt::format("memory: {} bytes, {} attached, {} unreduced", facts.memory, facts.attached_memory,
                        facts.unreduced_memory)};
}

std::optional<TextureFacts> facts_in(std::span<const std::string> notes) {
    const auto preset = after(notes, "preset: "), format = after(notes, "format: "), size = after(notes, "size: "),
               alpha = after(notes, "alpha: "), memory = after(notes, "memory: ");
    if (!preset || !format || !size || !alpha || !memory) return std::nullopt;
    TextureFacts facts{.preset = *preset, .format = *format, .alpha = *alpha == "yes"};
    const bool is_whole = std::sscanf(size->c_str(), "%dx%d, mips %d, reduce %d", &facts.width, &facts.height,
                                      &facts.mips, &facts.reduce) == 4 &&
                          std::sscanf(memory->c_str(), "%" SCNu64 " bytes, %" SCNu64 " attached, %" SCNu64,
                                      &facts.memory, &facts.attached_memory, &facts.unreduced_memory) == 3;
    return is_whole ? std::optional(facts) : std::nullopt;
}

} // namespace smelt::cryengine
