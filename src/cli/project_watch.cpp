#include "cli/project_watch.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "os/file_clock.hpp"
#include "os/folders.hpp"

#include <algorithm>

namespace smelt::cli {
namespace {

/// Scripts, rules and asset files, which no record lists.
bool is_project_file(std::string_view path) {
    const std::string extension = fold_case(extension_of(path));
    return extension == ".lua" || extension == ".toml" || extension == ".asset";
}

bool is_hidden_or_backup(std::string_view path) {
    const std::string_view name = file_name_of(path);
    return (name.starts_with('.') && fold_case(name) != ".smelt.toml") || name.ends_with('~');
}

} // namespace

void ProjectWatch::follow(Interests interests, bool some_failed, std::int64_t pass_ns) {
    interests_ = std::move(interests);
    pass_ns_ = pass_ns;
    during_pass_ = true;
    some_failed_ = some_failed;
    broken_ = false;
    watcher_.watch_tree(interests_.source, pass_ns);
    if (watcher_.watch_tree(interests_.output)) missed_.insert(interests_.output);
    for (const auto& [path, was_there] : std::exchange(interests_.files, {})) add_file(path, was_there);
}

void ProjectWatch::follow_broken(const std::string& culprit, std::int64_t pass_ns) {
    pass_ns_ = pass_ns;
    during_pass_ = broken_ = true;
    watcher_.watch_tree(interests_.root, pass_ns);
    if (!culprit.empty()) add_file(normal_path(join_path(interests_.root, culprit)), std::nullopt);
}

void ProjectWatch::add_file(const std::string& path, std::optional<bool> was_there) {
    if (!files_.insert(fold_case(path)).second) return;
    std::optional<std::string> found;
    try {
        found = os::find_file("", path);
        if (found) files_.insert(fold_case(os::real_path(*found)));
    } catch (const Error&) {
        was_there.reset(); // Its name is ambiguous or leads in a loop, as the build has said.
    }
    watcher_.watch_file(found.value_or(path), pass_ns_);
    if (was_there && *was_there != found.has_value()) missed_.insert(path);
}

os::Changes ProjectWatch::take() {
    os::Changes changes = watcher_.take();
    for (const std::string& path : std::exchange(missed_, {})) changes.paths[path].structural = true;
    std::erase_if(changes.paths, [&](const auto& entry) { return !matters(entry.first, entry.second); });
    during_pass_ = false;
    return changes;
}

bool ProjectWatch::matters(const std::string& path, os::Change change) const {
    const auto is_in = [&](const std::string& folder) { return is_within(path, folder); };
    const bool sources_among_products = is_within(interests_.source, interests_.output);
    if (is_in(interests_.output) && !(sources_among_products && is_in(interests_.source))) {
        if (matters_among_products(path)) return true;
        if (interests_.products.contains(path) || !files_.contains(fold_case(path))) return false;
    }
    // A tool that opens a file for writing needn't have written to it.
    if (during_pass_ && !change.structural && !os::changed_since(path, pass_ns_)) return false;
    if (is_or_holds_a_file(path) || is_within(interests_.source, path)) return true;
    if (is_hidden_or_backup(path) || std::ranges::any_of(interests_.excluded, is_in)) return false;

    const bool shapes_project = change.structural || is_project_file(path);
    // Otherwise a log among the sources, written by every pass, would start the next.
    if (is_in(interests_.source)) return shapes_project || !during_pass_;
    if (is_within(interests_.output, path)) return matters_among_products(path);
    return broken_ && shapes_project;
}

bool ProjectWatch::matters_among_products(const std::string& path) const {
    if (is_hidden_or_backup(path) && !interests_.products.contains(path) && path != interests_.output) return false;
    // A file that was in a product's way may have gone.
    if (some_failed_ && !during_pass_ && !os::stamp_of(path) && !os::is_folder(path)) return true;

    const auto& products = interests_.products;
    for (auto at = products.lower_bound(path); at != products.end() && at->first.starts_with(path); ++at) {
        if (!is_within(at->first, path)) continue;
        const auto now = os::stamp_of(at->first);
        const bool is_unvouched = at->second == os::FileStamp{};
        if (!now || (is_unvouched ? !during_pass_ : *now != at->second)) return true;
    }
    return false;
}

bool ProjectWatch::is_or_holds_a_file(const std::string& path) const {
    const std::string folded = fold_case(path), prefix = folded + '/';
    const auto below = files_.lower_bound(prefix);
    return files_.contains(folded) || (below != files_.end() && below->starts_with(prefix));
}

} // namespace smelt::cli
