#include "dialects/source/textures/vtex.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "dialects/source/text/keyvalues.hpp"
#include "texture/container/vtf_flags.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>

namespace smelt::source {
namespace {

using namespace texture::vtf_flag;

constexpr std::size_t frame_digits = 3;
constexpr int last_frame = 999;

const std::map<std::string, std::uint32_t> flag_keys{{"allmips", all_mips},       {"anisotropic", anisotropic},
                                                     {"border", border},          {"clamps", clamp_s},
                                                     {"clampt", clamp_t},         {"clampu", clamp_u},
                                                     {"dxt5", hint_dxt5},         {"nodebug", no_debug_override},
                                                     {"nolod", no_lod},           {"nomip", no_mip},
                                                     {"normal", normal},          {"pointsample", point_sample},
                                                     {"procedural", procedural},  {"rendertarget", render_target},
                                                     {"singlecopy", single_copy}, {"ssbump", ssbump},
                                                     {"trilinear", trilinear}};

const std::map<std::string, bool VtexSettings::*> switch_keys{{"alphatest", &VtexSettings::alpha_test},
                                                              {"dudv", &VtexSettings::dudv},
                                                              {"invertgreen", &VtexSettings::invert_green},
                                                              {"nocompress", &VtexSettings::no_compress},
                                                              {"nonice", &VtexSettings::no_nice},
                                                              {"srgb", &VtexSettings::srgb},
                                                              {"stripalphachannel", &VtexSettings::strip_alpha},
                                                              {"stripcolorchannel", &VtexSettings::strip_color}};

/// For consoles and sphere maps, or details of what isn't done.
constexpr auto idle_keys = std::to_array<std::string_view>(
    {"alphatest_hifreq_threshhold", "distancespread", "maxheight_360", "maxwidth_360", "pfmscale", "spheremap_negx",
     "spheremap_negy", "spheremap_negz", "spheremap_x", "spheremap_y", "spheremap_z"});

constexpr auto unsupported_keys = std::to_array<std::string_view>(
    {"alphatodistance", "cubemap", "manualmip", "mipblend", "normalalphatodudvluminance", "normaltodudv",
     "oneovermiplevelinalpha", "pfm", "premultcolorbyoneovermiplevel", "specvar", "volumetexture"});

/// Unlike in KeyValues, one may start with '#', and right after a number.
std::string without_comments(std::string_view text) {
    std::string kept;
    for (bool in_comment = false; !text.empty(); text.remove_prefix(1)) {
        const char letter = text.front();
        in_comment = letter == '#' || text.starts_with("//") || (in_comment && letter != '\n' && letter != '\r');
        if (!in_comment) kept += letter;
    }
    return kept;
}

class Reader {
public:
    explicit Reader(const std::string& file) : file_(file) {}

    void take(const KeyValue& entry) {
        entry_ = &entry;
        const std::string key = fold_case(entry.key);
        if (const auto flag = flag_keys.find(key); flag != flag_keys.end()) {
            settings_.flags = is_on() ? settings_.flags | flag->second : settings_.flags & ~flag->second;
            settings_.named_flags |= flag->second;
        } else if (const auto member = switch_keys.find(key); member != switch_keys.end()) {
            settings_.*member->second = is_on();
        } else if (const auto setter = setters().find(key); setter != setters().end()) {
            setter->second(*this, settings_);
        } else if (std::ranges::count(unsupported_keys, key) > 0) {
            if (entry.value != "0") warn(fmt::format("vtex's '{}' isn't supported, and has no effect", key));
        } else if (std::ranges::count(idle_keys, key) == 0) {
            const std::string guess = did_you_mean(key, known_keys());
            warn(fmt::format("vtex has no setting '{}'{}{}", entry.key, guess.empty() ? "" : "; ", guess));
        }
    }

    VtexSettings finish() && {
        if (first_ < 0 && last_ < 0) return std::move(settings_);
        if (first_ < 0 || last_ < 0) {
            warn("an animation needs both 'startframe' and 'endframe'", frames_line_);
        } else if (last_ < first_) {
            throw Error(Place{file_, frames_line_}, "'endframe' is before 'startframe'");
        } else {
            settings_.animation = {first_, last_};
        }
        return std::move(settings_);
    }

private:
    using Setter = void (*)(Reader&, VtexSettings&);

    static const std::map<std::string, Setter>& setters() {
        static const std::map<std::string, Setter> all{
            {"alphatest_threshhold", [](Reader& in, VtexSettings& to) { to.alpha_threshold = in.number(0, 1); }},
            {"bumpscale", [](Reader& in, VtexSettings& to) { to.bump_scale = in.number(-1e6, 1e6); }},
            {"endframe", [](Reader& in, VtexSettings&) { in.last_ = in.frame(); }},
            {"maxheight", [](Reader& in, VtexSettings& to) { to.max_size.height = in.size_limit(); }},
            {"maxwidth", [](Reader& in, VtexSettings& to) { to.max_size.width = in.size_limit(); }},
            {"numchannels", [](Reader& in, VtexSettings& to) { to.channels = static_cast<int>(in.number(1, 4)); }},
            {"reduce", [](Reader& in, VtexSettings& to) { to.reduce = {in.divisor(), in.divisor()}; }},
            {"reducex", [](Reader& in, VtexSettings& to) { to.reduce.width = in.divisor(); }},
            {"reducey", [](Reader& in, VtexSettings& to) { to.reduce.height = in.divisor(); }},
            {"skybox", [](Reader& in, VtexSettings& to) { to.flags |= in.is_on() ? clamp_s | clamp_t : 0; }},
            {"startframe", [](Reader& in, VtexSettings&) { in.first_ = in.frame(); }}};
        return all;
    }

    static std::vector<std::string> known_keys() {
        std::vector<std::string> keys;
        const auto add = [&](const auto& table) {
            for (const auto& row : table) keys.push_back(row.first);
        };
        add(flag_keys);
        add(switch_keys);
        add(setters());
        return keys;
    }

    double number(double least, double most) const {
        const std::string_view text = trim(entry_->value);
        double value = 0;
        const auto [end, failure] = std::from_chars(text.begin(), text.end(), value);
        if (failure == std::errc() && end == text.end() && value >= least && value <= most) return value;
        throw Error(Place{file_, entry_->line},
                    text.empty() ? fmt::format("'{}' has no value", entry_->key)
                                 : fmt::format("'{}' can't be \"{}\"", entry_->key, text),
                    fmt::format("it takes a number from {} to {}", least, most));
    }

    bool is_on() const { return number(0, 1) == 1; }
    int divisor() const { return static_cast<int>(number(1, texture::max_side)); }

    int size_limit() const {
        const int limit = static_cast<int>(number(-1, UINT16_MAX));
        return limit > 0 ? limit : texture::max_side;
    }

    int frame() {
        frames_line_ = entry_->line;
        return static_cast<int>(number(-1, last_frame));
    }

    void warn(std::string message, int line = 0) {
        settings_.warnings.push_back({Severity::Warning, {file_, line ? line : entry_->line}, std::move(message)});
    }

    const std::string& file_;
    const KeyValue* entry_ = nullptr;
    VtexSettings settings_;
    int first_ = -1, last_ = -1, frames_line_ = 0;
};

} // namespace

VtexSettings read_vtex_settings(std::string_view text, const std::string& file) {
    const KeyValue root = read_keyvalues(without_comments(text), file);
    Reader reader(file);
    for (const KeyValue& entry : root.children) {
        if (entry.applies()) reader.take(entry);
    }
    return std::move(reader).finish();
}

std::optional<FrameName> frame_name(std::string_view path) {
    const std::string_view stem = without_extension(path);
    if (file_name_of(stem).size() <= frame_digits) return std::nullopt;
    const std::string digits(stem.substr(stem.size() - frame_digits));
    if (digits.find_first_not_of("0123456789") != digits.npos) return std::nullopt;
    return FrameName{std::string(stem.substr(0, stem.size() - frame_digits)) + ".txt", std::stoi(digits)};
}

std::optional<Animation> animation_of(std::string_view settings_text) {
    try {
        return read_vtex_settings(settings_text).animation;
    } catch (const Error&) {
        return std::nullopt;
    }
}

} // namespace smelt::source
