#include "edit/mending.hpp"

#include "base/paths.hpp"
#include "edit/relative_path.hpp"
#include "edit/toml_text.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"

#include <fmt/core.h>

namespace smelt::edit {
namespace {

/// These name files from the folder of the file that they stand in. All others start at an asset's source.
constexpr std::array<std::string_view, 3> keys_from_own_folder{"source", "part_of", "match"};

/// These hold people's own words, or names inside a model.
constexpr std::array<std::string_view, 6> keys_of_no_file{"parameters", "name", "id", "to", "node", "regex"};

void for_each_text(const TomlNode& node, const std::function<void(const TomlNode&, const std::string&)>& visit) {
    if (std::ranges::count(keys_of_no_file, node.key) > 0) return;
    if (const auto* text = std::get_if<std::string>(&node.held)) visit(node, *text);
    if (const auto* texts = std::get_if<std::vector<std::string>>(&node.held)) {
        for (const std::string& text : *texts) visit(node, text);
    }
    for (const TomlNode& child : node.children) for_each_text(child, visit);
}

/// A skeleton may be named by its product, or with no extension.
std::optional<std::string> find_by_stem(const std::string& path) {
    const auto folder = os::find_folder("", std::string(folder_of(path)));
    const std::string stem = fold_case(without_extension(file_name_of(path)));
    for (const os::FolderEntry& entry : folder ? os::list_folder(*folder) : std::vector<os::FolderEntry>()) {
        constexpr std::array<std::string_view, 7> kinds{".asset", ".fbx", ".gltf", ".glb", ".dae", ".dag", ".bvh"};
        const bool may_have_one = std::ranges::count(kinds, fold_case(extension_of(entry.name))) > 0;
        if (may_have_one && fold_case(without_extension(entry.name)) == stem) return join_path(*folder, entry.name);
    }
    return std::nullopt;
}

bool has_same_file_name(std::string_view a, std::string_view b) {
    return fold_case(file_name_of(a)) == fold_case(file_name_of(b));
}

struct Mender {
    MovePlan& plan;
    const Survey& survey;
    const std::string& source_folder;
    const std::set<std::string>& carried;

    std::string moved(const std::string& path) const {
        const auto move = plan.changes.moves.find(path);
        return move == plan.changes.moves.end() ? path : move->second;
    }

    bool keeps_its_way(const std::string& from, const std::string& to) const {
        return relative_path(folder_of(from), to) == relative_path(folder_of(moved(from)), moved(to));
    }

    bool is_rewritten(const std::string& file) const { return plan.changes.writes.contains(moved(file)); }

    std::string text_of(const std::string& file) const {
        if (is_rewritten(file)) return std::string(as_text(plan.changes.writes.at(moved(file))));
        return std::string(os::stamp_of(file) ? as_text(os::read_file(file)) : "");
    }

    void warn(const std::string& file, std::string message) {
        plan.warnings.push_back({Severity::Warning, {moved(file)}, std::move(message)});
    }

    /// A name as it must read afterwards. It starts beside one of `bases`, the likeliest first, or at the source
    /// folder.
    std::string mended(const std::string& name, bool is_skeleton, std::vector<std::string> bases) const {
        bases.push_back(join_path(source_folder, "."));
        for (const std::string& base : bases) {
            const std::string path = normal_path(join_path(folder_of(base), name));
            const auto file = os::find_file("", path);
            const auto target = file || !is_skeleton ? file : find_by_stem(path);
            if (!target) continue;
            if (keeps_its_way(base, *target)) return name;
            const std::string way = relative_path(folder_of(moved(base)), moved(*target));
            return file ? way : std::string(without_extension(way)) + std::string(extension_of(name));
        }
        return name;
    }

    /// `sources` are those of the assets that the file gives settings to.
    void mend_toml(const std::string& file, const std::vector<std::string>& sources) {
        const std::string before = text_of(file);
        std::string text = before;
        for_each_text(parse_toml(before, file), [&](const TomlNode& node, const std::string& value) {
            // A packed channel is FILE:CHANNEL.
            const std::string name = node.key == "channels" ? value.substr(0, value.rfind(':')) : value;
            if (name.empty() || (extension_of(name).empty() && node.key != "skeleton")) return;
            const bool is_own = sources.empty() || std::ranges::count(keys_from_own_folder, node.key) > 0;
            const bool is_project_wide =
                has_same_file_name(file, project::project_file_name) && (is_own || node.key == "roots");
            const std::string better = mended(name, node.key == "skeleton",
                                              is_project_wide ? std::vector<std::string>()
                                              : is_own        ? std::vector{file}
                                                              : sources);
            if (better != name)
                replace_string(text, node.place.line, value, toml_string(better + value.substr(name.size())));
        });
        if (text != before) plan.changes.writes[moved(file)] = to_bytes(text);
    }

    void mend_settings() {
        // One source for each folder will do.
        std::map<std::string, std::vector<std::string>> sources_by_file;
        for (const User& user : survey.users) {
            for (const project::Instructions* giver :
                 std::array<const project::Instructions*, 2>{user.choice.rule, user.choice.asset_file}) {
                if (!giver) continue;
                auto& sources = sources_by_file[giver->place.file];
                if (sources.empty() || folder_of(sources.back()) != folder_of(user.source()))
                    sources.push_back(user.source());
            }
        }
        std::set<std::string> files;
        if (const auto file = os::find_file("", std::string(project::project_file_name))) files.insert(*file);
        for (const std::string& file : survey.files) {
            const std::string kind = fold_case(extension_of(file));
            if (kind == ".material" || kind == ".asset" || has_same_file_name(file, ".smelt.toml")) files.insert(file);
        }
        for (const std::string& file : files) {
            try {
                mend_toml(file, sources_by_file[file]);
            } catch (const Error& error) {
                warn(file, fmt::format("its references weren't checked: {}", error.what()));
            }
        }
    }

    /// `"path"` in a text file, as an #include has it. Returns whether it stood there.
    bool mend_quoted(const std::string& file, const std::string& target) {
        std::string text = text_of(file);
        const std::string before = '"' + relative_path(folder_of(file), target) + '"';
        const std::string after = '"' + relative_path(folder_of(moved(file)), moved(target)) + '"';
        if (text.find(before) == text.npos || text.find('\0') != text.npos) return false;
        for (auto at = text.find(before); at != text.npos; at = text.find(before, at + after.size())) {
            text.replace(at, before.size(), after);
        }
        if (before != after) plan.changes.writes[moved(file)] = to_bytes(text);
        return true;
    }

    /// Whether a model will find a texture or a material where it looks without being told.
    bool finds_by_itself(const User& model, const std::string& file, bool is_texture) const {
        const std::string now = moved(file), model_now = moved(model.source());
        if (!has_same_file_name(now, file)) return false;
        if (keeps_its_way(model.source(), file) && is_texture) return true;
        if (!is_texture)
            return folder_of(now) == folder_of(model_now) || folder_of(now) == without_extension(model_now);
        return std::ranges::count_if(
                   survey.files, [&](const std::string& other) { return has_same_file_name(moved(other), now); }) == 1;
    }

    /// An export would undo any edit to the model itself, so its asset file gets an entry that names the file.
    void pin(const User& model, const std::string& file, const std::string& key) {
        const auto& entries = model.settings().tables(key);
        const auto names_it = [&](const Settings& entry) { return has_same_file_name(entry.text("file"), file); };
        if (std::ranges::any_of(entries, names_it) || finds_by_itself(model, file, key == "texture")) return;

        std::string_view name = key == "texture" ? file_name_of(file) : without_extension(file_name_of(file));
        const std::string& prefix = model.settings().text("texture_prefix");
        if (key == "texture" && name.starts_with(prefix)) name.remove_prefix(prefix.size());
        const std::string asset_file =
            model.choice.asset_file ? model.choice.asset_file->place.file : moved(model.source()) + ".asset";
        std::string text = text_of(asset_file);
        // A list in the asset file would hide the one in a rule.
        const bool hides_a_rule = !entries.empty() && !find_key(parse_toml(text, asset_file), key);
        const std::string way = relative_path(folder_of(moved(model.source())), moved(file));
        if (!hides_a_rule && add_table(text, key, {"name = " + toml_string(name), "file = " + toml_string(way)})) {
            plan.changes.writes[moved(asset_file)] = to_bytes(text);
        } else {
            warn(model.source(), fmt::format("it needs a `{}` entry that gives '{}' the file '{}'", key, name, way));
        }
    }

    /// Returns whether the file is one that a model's settings can name.
    bool mend_model(const User& model, const std::string& file) {
        if (moved(file) == file && moved(model.source()) == model.source()) return true;
        const User* used = survey.made_from(file);
        const bool can_pin = used && (used->type == "texture" || used->type == "material");
        if (can_pin) pin(model, file, used->type);
        return can_pin;
    }

    /// References that aren't in TOML: a model's textures, a shader's includes.
    void mend_source(const User& user) {
        const bool is_model = user.type == "model";
        for (const std::string& file : user.required_sources) {
            if (is_model) mend_model(user, file);
        }
        for (const std::string& file : user.files) {
            if (moved(file) == file && moved(user.source()) == user.source()) continue;
            bool is_mended =
                carried.contains(file) || (is_model ? mend_model(user, file) : mend_quoted(user.source(), file));
            for (const std::string& reader : user.files) is_mended |= !is_model && mend_quoted(reader, file);
            is_mended |= user.choice.asset_file && is_rewritten(user.choice.asset_file->place.file);
            if (is_mended || moved(file) == file || keeps_its_way(user.source(), file)) continue;
            warn(user.source(), fmt::format("it reads '{}', and must be told of the move by hand", file));
        }
    }
};

} // namespace

void mend_references(MovePlan& plan, const Survey& survey, const std::string& source_folder,
                     const std::set<std::string>& carried) {
    Mender mender{plan, survey, source_folder, carried};
    mender.mend_settings();
    std::size_t unknown = 0;
    for (const User& user : survey.users) {
        mender.mend_source(user);
        unknown += !user.was_built && !user.asset->on_demand && (user.type == "model" || user.type == "shader") ? 1 : 0;
    }
    if (unknown == 0) return;
    plan.warnings.push_back(
        {Severity::Warning,
         {},
         fmt::format("the references inside {} weren't checked, since they haven't been built where they are",
                     count_of(unknown, "source"))});
}

} // namespace smelt::edit
