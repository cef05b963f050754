#pragma once

#include "dialects/cryengine/textures/properties.hpp"

#include <optional>
#include <vector>

namespace smelt::cryengine {

struct Platform {
    /// In lower case. The first is its own name, and the others are aliases.
    std::vector<std::string> names;
    bool big_endian = false;
    int pointer_size = 8;

    /// In any letter case.
    bool is_called(std::string_view name) const;
};

/// An rc.ini: global keys, platforms, presets and their aliases. Names match in any letter case.
class Ini {
public:
    /// Throws Error with the line in `file`. A text with no `[_platform]` gets the built-in platforms.
    Ini(std::string_view text, const std::string& file);

    /// The standard presets, aliases and platforms.
    static const Ini& built_in();

    /// Null if no platform has that name or alias.
    const Platform* find_platform(std::string_view name) const;
    const std::vector<Platform>& platforms() const { return platforms_; }

    /// The keys before the first section.
    Properties globals(const Platform& platform) const;

    /// In the file's order and spelling.
    std::vector<std::string> preset_names() const;

    /// The preset that a name or an alias stands for, as its section spells it.
    std::optional<std::string> find_preset(std::string_view name) const;

    /// The keys of that preset's own section; none if it is unknown.
    Properties preset(std::string_view name, const Platform& platform) const;

private:
    struct Line {
        std::string key;
        /// Empty where the line applies to all.
        std::string platform;
        std::string value;
        int number = 0;
    };

    struct Section {
        std::string name;
        int number = 0;
        std::vector<Line> lines;
    };

    static std::vector<Section> read_sections(std::string_view text, const std::string& file);
    static Platform read_platform(const Section& section, const std::string& file);
    static Properties values_for(const Section& section, const Platform& platform);

    Section globals_;
    std::vector<Platform> platforms_;
    /// Both maps have keys in lower case.
    Properties aliases_;
    std::map<std::string, std::size_t> preset_positions_;
    std::vector<Section> presets_;
};

} // namespace smelt::cryengine
