#include "dialects/source/project/mca.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "dialects/source/textures/options.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace smelt::source {
namespace {

using Json = nlohmann::ordered_json;

int line_at(std::string_view text, std::size_t offset) {
    return 1 + static_cast<int>(std::ranges::count(text.substr(0, offset), '\n'));
}

Value to_value(const Json& json);

/// The members of a table inside it, such as a hotspot's `flags`, stand beside its own.
void add_members(Settings& table, const Json& object) {
    for (const auto& [key, member] : object.items()) {
        if (member.is_object()) add_members(table, member);
        if (!member.is_object() && !member.is_null()) table.values[key] = to_value(member);
    }
}

Value to_value(const Json& json) {
    if (json.is_boolean()) return json.get<bool>();
    if (json.is_number()) return json.get<double>();
    if (json.is_string()) return json.get<std::string>();
    if (json.is_array() && std::ranges::all_of(json, &Json::is_number)) return json.get<std::vector<double>>();
    if (json.is_array() && std::ranges::all_of(json, &Json::is_string)) return json.get<std::vector<std::string>>();
    if (!json.is_array() || !std::ranges::all_of(json, &Json::is_object)) throw Error(json.dump() + " is no setting");
    std::vector<Settings> tables(json.size());
    for (std::size_t i = 0; i < tables.size(); ++i) add_members(tables[i], json[i]);
    return tables;
}

/// Mod Companion writes some numbers as texts, and people write the version as a number.
Value accept(const Option& option, const Json& json) {
    const bool wants_text = std::holds_alternative<std::string>(option.fallback);
    if (json.is_string() && !wants_text) return option.parse(json.get<std::string>());
    return option.accept(json.is_number() && wants_text ? Value(json.dump()) : to_value(json));
}

class Reader {
public:
    Reader(std::string_view text, const std::string& file) : text_(text), file_(file), json_(parse_mca(text, file)) {}

    Mca run() {
        read("id", [&](const Json& id) { mca_.id = id.is_number() ? id.dump() : text_of(id, "id"); });
        read("type", [&](const Json& type) { read_type(text_of(type, "type")); });
        read("displayName", [&](const Json& name) { mca_.display_name = text_of(name, "displayName"); });
        read("contentFiles", [&](const Json& list) { mca_.content_files = paths_of(list, "content"); });
        read("gameFiles", [&](const Json& list) { mca_.game_files = paths_of(list, "game"); });
        read("vtfOptions", [&](const Json& options) { read_options(options); });

        const auto has_one = [](const std::vector<std::string>& files, std::string_view extension) {
            return files.size() == 1 && fold_case(extension_of(files[0])) == extension;
        };
        const bool is_texture = mca_.type == "texture", is_material = mca_.type == "material";
        if (mca_.type.empty()) refuse("type", "this asset has no `type`");
        if (!is_material && mca_.content_files.empty()) refuse("contentFiles", "this asset lists no content files");
        if (is_texture && mca_.content_files.size() > 1) refuse("contentFiles", "a texture has only one content file");
        if (is_texture && !has_one(mca_.game_files, ".vtf"))
            refuse("gameFiles", "a texture needs one game file, a .vtf");
        if (is_material && !has_one(mca_.game_files, ".vmt")) {
            refuse("gameFiles", "a material needs one game file, a .vmt");
        }
        if (mca_.id.empty()) refuse("id", "this asset has no `id`");
        return std::move(mca_);
    }

private:
    /// The parser keeps no places, so this is where the key is first seen.
    Place place_of(std::string_view key) const {
        const std::size_t offset = text_.find(fmt::format("\"{}\"", key));
        return {file_, offset == text_.npos ? 1 : line_at(text_, offset)};
    }

    void refuse(std::string_view key, std::string why) {
        if (!mca_.problem) mca_.problem = Diagnostic{Severity::Error, place_of(key), std::move(why)};
    }

    void read(const char* key, const std::function<void(const Json&)>& use) try {
        if (json_.contains(key) && !json_[key].is_null()) use(json_[key]);
    } catch (const Error& error) {
        mca_.is_malformed = true;
        refuse(key, error.what());
    }

    static std::string text_of(const Json& json, std::string_view what) {
        if (!json.is_string()) throw Error(fmt::format("`{}` must be a text", what));
        return json.get<std::string>();
    }

    void read_type(const std::string& type) {
        const std::vector<std::string> known{"texture", "model", "material"};
        if (std::ranges::count(known, fold_case(type)) == 0) throw unknown_name("type", type, known);
        mca_.type = fold_case(type);
    }

    static std::vector<std::string> paths_of(const Json& list, std::string_view side) {
        if (!list.is_array() || !std::ranges::all_of(list, &Json::is_string)) {
            throw Error(fmt::format("`{}Files` must be a list of paths", side));
        }
        std::vector<std::string> paths = list;
        for (std::string& path : paths) {
            const std::string given = std::exchange(path, normal_path(path));
            if (stays_inside(path) && path.find(':') == path.npos) continue;
            throw Error(fmt::format("'{}' doesn't lead to a file inside the mod's {} folder", given, side));
        }
        return paths;
    }

    void read_options(const Json& options) {
        if (!options.is_object()) throw Error("`vtfOptions` must be an object");
        for (const auto& [key, value] : options.items()) {
            try {
                if (!value.is_null()) mca_.vtf_options.values[key] = accept(mca_option(key), value);
            } catch (const Error& error) {
                // A later Mod Companion may know more keys.
                if (!find_option(mca_options(), key)) {
                    mca_.warnings.push_back({Severity::Warning, place_of(key), error.what()});
                    continue;
                }
                mca_.is_malformed = true;
                refuse(key, error.what());
            }
        }
    }

    std::string_view text_;
    const std::string& file_;
    const Json json_;
    Mca mca_;
};

} // namespace

std::span<const Option> mca_options() {
    static const std::vector<Option> visible = [] {
        std::vector<Option> options = vtf_options();
        std::erase_if(options, [](const Option& option) { return option.help.empty(); });
        return options;
    }();
    return visible;
}

const Option& mca_option(std::string_view name) {
    if (const Option* option = find_option(mca_options(), name)) return *option;
    std::vector<std::string> names;
    std::ranges::transform(mca_options(), std::back_inserter(names), &Option::name);
    throw unknown_name("key of vtfOptions", name, names);
}

Json parse_mca(std::string_view text, const std::string& file) try {
    if (text.size() > max_mca_size) throw Error(Place{file}, "the file is larger than " + describe_size(max_mca_size));
    if (text.find('\0') != text.npos) {
        throw Error(Place{file, 1}, "the file is UTF-16, or no text at all", "save it as UTF-8");
    }
    const auto limit_depth = [&](int depth, Json::parse_event_t, Json&) {
        if (depth > max_mca_depth)
            throw Error(Place{file, 1}, fmt::format("it nests more than {} deep", max_mca_depth));
        return true;
    };
    Json json = Json::parse(text, limit_depth);
    if (!json.is_object()) throw Error(Place{file, 1}, "the file must hold a JSON object");
    return json;
} catch (const Json::parse_error& error) {
    const std::string_view why = error.what();
    throw Error(Place{file, line_at(text, error.byte - 1)},
                fmt::format("this is no JSON{}", why.substr(why.find(": "))));
} catch (const Json::out_of_range&) {
    throw Error(Place{file, 1}, "a number is too large");
}

Mca read_mca(std::string_view text, const std::string& file) {
    return Reader(text, file).run();
}

} // namespace smelt::source
