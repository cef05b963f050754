#include "dialects/cryengine/textures/presets.hpp"

#include "base/serial.hpp"
#include "base/text.hpp"
#include "dialects/cryengine/textures/keys.hpp"

#include <fmt/core.h>

namespace smelt::cryengine {
namespace {

constexpr int least_reduce = -2, most_reduce = 5;
constexpr int side_for_auto_reduce = 1024;

/// Lays a stronger level's texture keys over `settings`.
void overlay(Properties& settings, const Properties& level) {
    // Translated level by level, so that the old and the new key follow one order of precedence.
    if (const auto srgb = level.find("srgb"); srgb != level.end()) {
        settings["colorspace"] = read_flag("srgb", srgb->second) ? "sRGB,auto" : "linear,linear";
    }
    for (const auto& [key, value] : level) {
        if (key != "srgb" && find_texture_key(key)) settings[key] = value;
    }
}

/// From a number, or a list in which platforms that aren't named take the first value.
int reduce_for(std::string_view list, const Platform& platform) {
    std::optional<int> reduce;
    for (const std::string_view item : split(list, ',')) {
        if (trim(item).empty()) continue;
        const std::size_t colon = item.find(':');
        const bool is_named = colon != std::string_view::npos;
        const int value = read_integer("reduce", is_named ? item.substr(colon + 1) : item);
        if (!reduce || (is_named && platform.is_called(trim(item.substr(0, colon))))) reduce = value;
    }
    return std::clamp(reduce.value_or(0), least_reduce, most_reduce);
}

PresetQuestion read_subject(std::string_view subject) {
    // A file's name has no slash, so the first one starts the settings.
    const std::size_t slash = std::min(subject.find('/'), subject.size());
    const std::vector<std::string_view> words = split(subject.substr(0, slash), ' ');
    if (words.size() < 5) throw Error(fmt::format("'{}' doesn't describe an image", subject));
    const std::size_t name_start = words[3].data() - subject.data();
    return {{std::string(subject.substr(name_start, slash - 1 - name_start)), read_integer("width", words[0]),
             read_integer("height", words[1]), words[2] == "alpha"},
            parse_file_settings(subject.substr(slash))};
}

bool names_a_preset(std::string_view value) {
    return !value.empty() && value != "*";
}

/// Keys that change pixels in CRYENGINE's compiler, so that passing over them quietly would mislead.
void warn_of_ignored_keys(const Properties& preset, std::vector<std::string>& warnings) {
    for (const char* key : {"bumpblur", "glosslegacydist", "highpass", "minalpha", "rgbk"}) {
        const auto found = preset.find(key);
        if (found == preset.end() || found->second == "0") continue;
        warnings.push_back(fmt::format("the preset's {}={} is not supported, and is ignored", key, found->second));
    }
}

/// Works out the settings of one image on one platform.
class Resolver {
public:
    Resolver(const Ini& ini, const Platform& platform, const Properties& overrides, PresetQuestion question)
        : ini_(ini), platform_(platform), question_(std::move(question)) {
        overlay(above_preset_, ini.globals(platform));
        overlay(above_preset_, overrides);
    }

    std::string preset_name(std::vector<std::string>& warnings) const {
        const std::string_view forced = setting(above_preset_, "preset");
        if (names_a_preset(forced)) {
            if (!ini_.find_preset(forced)) throw unknown_name("preset", forced, ini_.preset_names());
            return std::string(forced);
        }
        const std::string_view own = setting(question_.file_settings, "preset");
        if (ini_.find_preset(own)) return std::string(own);
        std::string chosen = choose_preset(ini_, platform_, question_.image);
        if (names_a_preset(own) && own != chosen)
            warnings.push_back(fmt::format("the preset '{}' is unknown; using {}", own, chosen));
        return chosen;
    }

    Properties settings_with(std::string_view preset) const {
        // The suffix rules and cm_diffpreset's default name standard presets, which an rc.ini needn't have.
        const Ini& home = ini_.find_preset(preset) ? ini_ : Ini::built_in();
        const auto name = home.find_preset(preset);
        if (!name) throw unknown_name("preset", preset, ini_.preset_names());

        Properties settings;
        overlay(settings, question_.file_settings);
        overlay(settings, home.preset(*name, platform_));
        overlay(settings, above_preset_);
        settings["preset"] = *name;
        settings["reduce"] = std::to_string(total_reduce(settings));
        // These have done their work, and a change to them alone must rebuild nothing.
        for (const char* key : {"filemasks", "globalreduce", "autooptimize", "autooptimizefile"}) settings.erase(key);
        return settings;
    }

private:
    int total_reduce(const Properties& settings) const {
        int reduce = reduce_for(setting(settings, "reduce"), platform_);
        const bool is_large = std::max(question_.image.width, question_.image.height) >= side_for_auto_reduce;
        if (reduce <= 0 && is_large && !question_.file_settings.empty() && flag_setting(settings, "autooptimizefile") &&
            flag_setting(settings, "autooptimize")) {
            ++reduce;
        }
        constexpr int more_than_any_image_has = 32;
        const int global = std::clamp(read_integer("globalreduce", setting(settings, "globalreduce")),
                                      -more_than_any_image_has, more_than_any_image_has);
        return std::max(0, reduce + global);
    }

    const Ini& ini_;
    const Platform& platform_;
    PresetQuestion question_;
    Properties above_preset_;
};

} // namespace

std::string to_subject(const PresetQuestion& question) {
    const ImageTraits& image = question.image;
    return fmt::format("{} {} {} {} {}", image.width, image.height, image.has_alpha ? "alpha" : "opaque",
                       image.file_name, spell_file_settings(question.file_settings));
}

PresetAnswer read_preset_answer(std::string_view answer) {
    return deserialize<PresetAnswer>(as_bytes(answer));
}

std::string answer_preset(const Ini& ini, const Platform& platform, const Properties& overrides,
                          std::string_view subject) {
    if (platform.big_endian) {
        throw Error(
            fmt::format("textures for {} are not supported, as they need console tiling", platform.names.at(0)));
    }
    const Resolver resolver(ini, platform, overrides, read_subject(subject));
    PresetAnswer answer;
    answer.settings = resolver.settings_with(resolver.preset_name(answer.warnings));
    warn_of_ignored_keys(ini.preset(answer.settings.at("preset"), platform), answer.warnings);
    if (flag_setting(answer.settings, "cm") && flag_setting(answer.settings, "cm_diff")) {
        answer.diffuse_settings = resolver.settings_with(setting(answer.settings, "cm_diffpreset"));
        answer.diffuse_settings["cm"] = "1";
    }
    return std::string(as_text(serialize(answer)));
}

Properties preset_settings(const Ini& ini, const Platform& platform, std::string_view preset) {
    Properties settings;
    const auto name = ini.find_preset(preset);
    if (!name) return settings;
    overlay(settings, ini.preset(preset, platform));
    overlay(settings, ini.globals(platform));
    settings["preset"] = *name;
    return settings;
}

} // namespace smelt::cryengine
