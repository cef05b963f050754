#include "dialects/cryengine/textures/ini.hpp"

#include "base/text.hpp"
#include "base/utf16.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::cryengine {
namespace {

std::string_view without_quotes(std::string_view value) {
    const bool quoted = value.size() >= 2 && value.starts_with('"') && value.ends_with('"');
    return quoted ? value.substr(1, value.size() - 2) : value;
}

} // namespace

bool Platform::is_called(std::string_view name) const {
    return std::ranges::find(names, fold_case(name)) != names.end();
}

Ini::Ini(std::string_view text, const std::string& file) {
    for (Section& section : read_sections(text, file)) {
        const std::string name = fold_case(section.name);
        if (name.empty()) {
            globals_ = std::move(section);
        } else if (name == "_platform") {
            platforms_.push_back(read_platform(section, file));
        } else if (name == "_presetaliases") {
            for (const Line& line : section.lines) aliases_[line.key] = line.value;
        } else if (const auto [known, is_new] = preset_positions_.emplace(name, presets_.size()); is_new) {
            presets_.push_back(std::move(section));
        } else {
            std::vector<Line>& lines = presets_[known->second].lines;
            lines.insert(lines.end(), section.lines.begin(), section.lines.end());
        }
    }
    if (platforms_.empty()) platforms_ = built_in().platforms_;
}

std::vector<Ini::Section> Ini::read_sections(std::string_view text, const std::string& file) {
    refuse_utf16(text, {file, 1});
    if (text.find('\0') != std::string_view::npos)
        throw Error(Place{file}, "the file isn't plain text", "save it as UTF-8");
    std::vector<Section> sections(1);
    int number = 0;
    for (const std::string_view whole :
         split(without_byte_order_mark(text), text.find('\n') == text.npos ? '\r' : '\n')) {
        ++number;
        const std::string_view line = trim(whole, " \t\r");
        if (line.empty() || line.starts_with(';') || line.starts_with("//")) continue;
        if (line.starts_with('[')) {
            const std::size_t close = line.find(']');
            const std::string_view name = close == std::string_view::npos ? "" : trim(line.substr(1, close - 1));
            if (name.empty()) throw Error(Place{file, number}, fmt::format("'{}' isn't a [section]", line));
            sections.push_back({std::string(name), number});
            continue;
        }
        const std::size_t equals = line.find('=');
        const std::string_view left = line.substr(0, equals);
        const std::size_t colon = left.find(':');
        const std::string_view key = trim(left.substr(0, colon));
        if (equals == std::string_view::npos || key.empty()) {
            throw Error(Place{file, number}, fmt::format("'{}' isn't key=value", line), "start a comment with ; or //");
        }
        const std::string_view platform = colon == std::string_view::npos ? "" : trim(left.substr(colon + 1));
        sections.back().lines.push_back({fold_case(key), std::string(platform),
                                         std::string(without_quotes(trim(line.substr(equals + 1)))), number});
    }
    return sections;
}

Platform Ini::read_platform(const Section& section, const std::string& file) {
    Platform platform;
    for (const Line& line : section.lines) {
        try {
            if (line.key == "name") {
                platform.names.clear();
                for (const std::string_view name : split(line.value, ',')) {
                    if (!trim(name).empty()) platform.names.push_back(fold_case(trim(name)));
                }
            } else if (line.key == "bigendian") {
                platform.big_endian = read_flag(line.key, line.value);
            } else if (line.key == "pointersize") {
                platform.pointer_size = read_integer(line.key, line.value);
                if (platform.pointer_size != 4 && platform.pointer_size != 8) throw Error("pointersize must be 4 or 8");
            }
        } catch (const Error& error) {
            throw error.at({file, line.number});
        }
    }
    if (platform.names.empty()) throw Error(Place{file, section.number}, "this [_platform] has no name");
    return platform;
}

Properties Ini::values_for(const Section& section, const Platform& platform) {
    Properties values;
    for (const Line& line : section.lines) {
        if (line.platform.empty() || platform.is_called(line.platform)) values[line.key] = line.value;
    }
    return values;
}

const Platform* Ini::find_platform(std::string_view name) const {
    const auto found = std::ranges::find_if(platforms_, [&](const Platform& each) { return each.is_called(name); });
    return found == platforms_.end() ? nullptr : &*found;
}

Properties Ini::globals(const Platform& platform) const {
    return values_for(globals_, platform);
}

std::vector<std::string> Ini::preset_names() const {
    std::vector<std::string> names;
    names.reserve(presets_.size());
    for (const Section& section : presets_) names.push_back(section.name);
    return names;
}

std::optional<std::string> Ini::find_preset(std::string_view name) const {
    std::string key = fold_case(name);
    // Aliases may lead to aliases. Counting the steps ends a circle of them.
    for (std::size_t step = 0; step < aliases_.size() && aliases_.contains(key); ++step) {
        key = fold_case(aliases_.at(key));
        if (preset_positions_.contains(key)) break;
    }
    const auto found = preset_positions_.find(key);
    return found == preset_positions_.end() ? std::nullopt : std::optional(presets_[found->second].name);
}

Properties Ini::preset(std::string_view name, const Platform& platform) const {
    const auto found = find_preset(name);
    return found ? values_for(presets_[preset_positions_.at(fold_case(*found))], platform) : Properties();
}

} // namespace smelt::cryengine
