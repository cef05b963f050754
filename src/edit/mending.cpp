#include "edit/mending.hpp"

#include "base/paths.hpp"
#include "base/toml.hpp"
#include "edit/relative_path.hpp"
#include "edit/toml_text.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"

namespace smelt::edit {
namespace {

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
        constexpr std::array<std::string_view, 6> kinds{".asset", ".fbx", ".gltf", ".glb", ".dae", ".bvh"};
        const bool may_have_one = std::ranges::count(kinds, fold_case(extension_of(entry.name))) > 0;
        if (may_have_one && fold_case(without_extension(entry.name)) == stem) return join_path(*folder, entry.name);
    }
    return std::nullopt;
}

} // namespace

std::string Mender::moved(const std::string& path) const {
    const auto move = changes_.moves.find(path);
    return move == changes_.moves.end() ? path : move->second;
}

std::string Mender::text_of(const std::string& file) const {
    if (is_rewritten(file)) return std::string(as_text(changes_.writes.at(moved(file))));
    return std::string(os::stamp_of(file) ? as_text(os::read_file(file)) : "");
}

std::string Mender::mended(const std::string& name, bool is_skeleton, std::span<const std::string> bases) const {
    for (const std::string& base : bases) {
        const std::string path = normal_path(join_path(folder_of(base), name));
        const auto file = os::find_file("", path);
        const auto target = file || !is_skeleton ? file : find_by_stem(path);
        if (!target) continue;
        const std::string way = relative_path(folder_of(moved(base)), moved(*target));
        if (way == relative_path(folder_of(base), *target)) return name;
        return file ? way : std::string(without_extension(way)) + std::string(extension_of(name));
    }
    return name;
}

void Mender::mend_toml(const std::string& file, std::span<const std::string> bases) {
    std::vector<std::string> all_bases(bases.begin(), bases.end());
    all_bases.push_back(join_path(source_folder_, "."));
    const std::string before = text_of(file);
    std::string text = before;
    for_each_text(parse_toml(before, file), [&](const TomlNode& node, const std::string& value) {
        // A packed channel is FILE:CHANNEL.
        const std::string name = node.key == "channels" ? value.substr(0, value.rfind(':')) : value;
        if (name.empty() || (extension_of(name).empty() && node.key != "skeleton")) return;
        const std::string better = mended(name, node.key == "skeleton", all_bases);
        if (better != name)
            replace_string(text, node.place.line, value, toml_string(better + value.substr(name.size())));
    });
    if (text != before) changes_.writes[moved(file)] = to_bytes(text);
}

bool Mender::mend_quoted(const std::string& file, const std::string& target) {
    std::string text = text_of(file);
    const std::string before = '"' + relative_path(folder_of(file), target) + '"';
    const std::string after = '"' + relative_path(folder_of(moved(file)), moved(target)) + '"';
    if (text.find(before) == text.npos || text.find('\0') != text.npos) return false;
    if (before == after) return true;
    for (auto at = text.find(before); at != text.npos; at = text.find(before, at + after.size())) {
        text.replace(at, before.size(), after);
    }
    changes_.writes[moved(file)] = to_bytes(text);
    return true;
}

void Mender::redirect_texture(const std::string& asset_file, const std::string& model, const std::string& texture) {
    std::string text = text_of(asset_file);
    const std::string file = toml_string(relative_path(folder_of(moved(model)), moved(texture)));
    if (text.find(file) != text.npos) return; // An earlier redirection has just been mended.
    append_lines(text, {"", "[[texture]]", "name = " + toml_string(file_name_of(texture)), "file = " + file});
    changes_.writes[moved(asset_file)] = to_bytes(text);
}

} // namespace smelt::edit
