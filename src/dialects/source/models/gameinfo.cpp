#include "dialects/source/models/gameinfo.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "dialects/source/text/keyvalues.hpp"
#include "engine/from_root.hpp"
#include "os/absolute.hpp"
#include "os/folders.hpp"

#include <algorithm>

namespace smelt::source {
namespace {

constexpr std::string_view own_folder_mark = "|gameinfo_path|", engine_folder_mark = "|all_source_engine_paths|";

/// The block of that name, which is added if there is none.
KeyValue& block_in(KeyValue& parent, const char* name) {
    const auto is_it = [&](const KeyValue& child) { return child.is_block && child.is(name) && child.applies(); };
    const auto found = std::ranges::find_if(parent.children, is_it);
    if (found != parent.children.end()) return *found;
    return parent.children.emplace_back(KeyValue{.key = name, .is_block = true});
}

std::vector<KeyValue>& search_paths_in(KeyValue& file) {
    return block_in(block_in(block_in(file, "GameInfo"), "FileSystem"), "SearchPaths").children;
}

KeyValue read_gameinfo(engine::Context& context, const std::string& game_folder) {
    const std::string path = engine::from_root(join_path(game_folder, gameinfo_name));
    return read_keyvalues(as_text(context.read(path).value_or(ByteView())), path);
}

bool starts_with_mark(const std::string& value, std::string_view mark) {
    return fold_case(value).starts_with(mark);
}

/// Other paths start at the engine's folder, which holds the mods. Empty for one that only the game can resolve.
std::string resolve(const std::string& value, const std::string& game_folder) {
    if (starts_with_mark(value, own_folder_mark)) {
        return normal_path(game_folder + '/' + value.substr(own_folder_mark.size()));
    }
    const std::string path =
        starts_with_mark(value, engine_folder_mark) ? value.substr(engine_folder_mark.size()) : value;
    if (path.empty() || path.find_first_of("|:") != path.npos) return {};
    return normal_path(join_path(join_path(game_folder, ".."), normal_path(path)));
}

/// A path may end in "*", or name an archive whose file is NAME_dir.vpk.
bool is_on_disk(const std::string& path) {
    if (os::find_folder("", path.ends_with('*') ? std::string(folder_of(path)) : path)) return true;
    return os::find_file("", path) || os::find_file("", std::string(without_extension(path)) + "_dir.vpk");
}

void write_keys(std::string& text, const KeyValue& block, std::size_t depth) {
    for (const KeyValue& entry : block.children) {
        text.append(depth, '\t').append("\"").append(entry.key).append("\"");
        if (!entry.is_block) text.append("\t\"").append(entry.value).append("\"");
        if (!entry.condition.empty()) text.append(" [").append(entry.condition).append("]");
        text += '\n';
        if (!entry.is_block) continue;
        text.append(depth, '\t').append("{\n");
        write_keys(text, entry, depth + 1);
        text.append(depth, '\t').append("}\n");
    }
}

} // namespace

std::vector<std::string> other_search_folders(engine::Context& context, const std::string& game_folder) {
    KeyValue file = read_gameinfo(context, game_folder);
    std::vector<std::string> folders;
    for (const KeyValue& entry : search_paths_in(file)) {
        std::string path = resolve(entry.value, game_folder);
        const bool is_folder = !path.empty() && !path.ends_with('*') && fold_case(extension_of(path)) != ".vpk";
        const bool holds_assets = std::ranges::count(split(fold_case(entry.key), '+'), "game") > 0;
        if (entry.applies() && is_folder && holds_assets && path != game_folder) folders.push_back(std::move(path));
    }
    return folders;
}

std::string staged_gameinfo(engine::Context& context, const std::string& game_folder,
                            const std::function<std::string(const std::string&)>& spell) {
    KeyValue file = read_gameinfo(context, game_folder);
    std::vector<KeyValue>& paths = search_paths_in(file);
    if (paths.empty()) paths.push_back({"Game", std::string(own_folder_mark)});

    const std::string absolute = os::absolute_path(game_folder);
    for (KeyValue& entry : paths) {
        const std::string path = resolve(entry.value, absolute);
        // What isn't here is in the game's installation, which the tool finds from its own place.
        if (starts_with_mark(entry.value, own_folder_mark) || (!path.empty() && is_on_disk(path))) {
            entry.value = spell(os::find_folder("", path).value_or(path));
        }
    }
    paths.insert(paths.begin(), {"Game", std::string(own_folder_mark) + '.'});

    std::string text;
    write_keys(text, file, 0);
    return text;
}

} // namespace smelt::source
