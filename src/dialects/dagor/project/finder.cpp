#include "dialects/dagor/project/finder.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "os/trail.hpp"
#include "project/file_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace smelt::dagor {
namespace {

void give_problem(Description& asset, const Error& error) {
    asset.problem = std::make_shared<const Diagnostic>(error.at({asset.file}).diagnostic());
}

std::vector<os::FolderEntry> list_in_any_case(const std::string& path) {
    std::multimap<std::string, os::FolderEntry> sorted;
    for (os::FolderEntry& entry : os::list_folder(path)) {
        std::string key = fold_case(entry.name);
        sorted.emplace(std::move(key), std::move(entry));
    }
    std::vector<os::FolderEntry> entries;
    entries.reserve(sorted.size());
    for (auto& one : sorted) entries.push_back(std::move(one.second));
    return entries;
}

class Finder {
public:
    Finder(const Application& application, BlkFiles& files, std::vector<std::string> excluded)
        : application_(application), files_(files), excluded_(std::move(excluded)) {
        std::ranges::transform(excluded_, excluded_.begin(), os::real_path);
    }

    Found run() && {
        for (const std::string& base : application_.bases) {
            if (os::is_folder(base)) scan(base, os::Trail(base), nullptr);
            if (!os::is_folder(base)) files_.warn({base}, "there is no such folder; assets go there");
        }
        for (Description& asset : candidates_) {
            if (!is_only_included(asset)) admit(std::move(asset));
        }
        return std::move(found_);
    }

private:
    void scan(const std::string& path, const os::Trail& trail, const Folder* parent) {
        if (std::ranges::count(excluded_, trail.real_path()) > 0) return;
        std::vector<os::FolderEntry> entries;
        try {
            entries = list_in_any_case(path);
        } catch (const Error& error) {
            found_.unreadable.push_back({Severity::Error, {path}, error.what()});
        }
        Folder& folder = found_.folders.emplace_back(path, parent);
        for (const os::FolderEntry& entry : entries) {
            if (project::is_named(entry.name, ".folder.blk")) folder.apply(files_.read(join_path(path, entry.name)));
        }
        for (const os::FolderEntry& entry : entries) {
            if (!entry.is_folder && folder.scans_assets && !project::is_passed_over(entry.name))
                look_at(folder, join_path(path, entry.name));
        }
        for (const os::FolderEntry& entry : entries) {
            const bool is_skipped = entry.name.starts_with('.') || project::is_named(entry.name, "cvs");
            if (!entry.is_folder || !folder.scans_folders || is_skipped) continue;
            if (const auto further = trail.into(entry)) scan(join_path(path, entry.name), *further, &folder);
        }
    }

    void look_at(const Folder& folder, const std::string& path) {
        const bool is_blk = project::ends_with_any_case(path, ".blk");
        const std::string_view stem = without_extension(file_name_of(path));
        if (is_blk && !extension_of(stem).empty()) {
            add_explicit(
                {std::string(without_extension(stem)), std::string(extension_of(stem).substr(1)), &folder, path});
        } else if (add_virtual(folder, path)) {
            return;
        } else if (is_blk && states_class(path)) {
            add_explicit({std::string(stem), "", &folder, path});
        } else {
            found_.unmatched.push_back(path);
        }
    }

    /// Most such files are fragments or no business of Smelt's, so their faults count only if they speak of a class.
    bool states_class(const std::string& path) {
        std::string text;
        try {
            text = read_text(path);
            if (text.find("className") == text.npos && text.find("include") == text.npos) return false;
            return !blk::read(text, path, {.include = files_.host().include}).text("className").empty();
        } catch (const Error& error) {
            if (text.find("className") != text.npos) return true;
            files_.warn(error.at({path}).diagnostic().place,
                        fmt::format("{}; '{}' is taken for no asset", error.what(), path));
            return false;
        }
    }

    /// Its class is what its file's name says, if anything.
    void add_explicit(Description asset) {
        const bool is_plain = asset.class_name.empty(), is_legacy = fold_case(asset.class_name) == "res";
        try {
            asset.parameters = std::make_shared<const blk::Block>(files_.read(asset.file));
            const std::string inside = asset.parameters->text("className");
            if (is_legacy || is_plain) {
                asset.class_name = inside;
            } else if (!inside.empty() && !application_.find_class(asset.class_name)) {
                asset.name += '.' + std::exchange(asset.class_name, inside);
            }
            asset.class_name = allowed_class(asset.class_name);
        } catch (const Error& error) {
            give_problem(asset, error);
        }
        candidates_.push_back(std::move(asset));
    }

    bool add_virtual(const Folder& folder, const std::string& path) {
        bool matched = false;
        for (const Folder* giver = &folder; giver; giver = giver->inherits_rules ? giver->parent : nullptr) {
            for (const Rule& rule : giver->rules) {
                auto match = rule.match(path);
                if (!match) continue;
                matched = true;
                complete(candidates_.emplace_back(std::move(match->name), rule.class_name, &folder, path, &rule,
                                                  std::move(match->parameters)));
                if (rule.stops) return true;
            }
        }
        return matched;
    }

    void complete(Description& asset) try {
        if (!stays_inside(asset.name) || asset.name.find_first_of("/\\") != asset.name.npos) {
            const std::string name = std::exchange(asset.name, std::string(file_name_of(asset.file)));
            throw Error(fmt::format("this rule gives '{}' the name '{}'", asset.file, name),
                        "a name is a text with no slash; by default, the first group of `find`");
        }
        if (asset.rule->reads_source) {
            blk::Block own = files_.read(asset.file);
            merge(own, *asset.parameters);
            asset.parameters = std::make_shared<const blk::Block>(std::move(own));
        }
        const std::string inside = asset.parameters->text("className", asset.class_name);
        if (!asset.class_name.empty() && fold_case(inside) != fold_case(asset.class_name))
            throw Error(
                fmt::format("this rule gives '{}' two classes, {} and {}", asset.file, asset.class_name, inside));
        asset.class_name = allowed_class(inside);
    } catch (const Error& error) {
        give_problem(asset, error.at(asset.rule->place));
    }

    std::string allowed_class(const std::string& name) const {
        if (auto found = application_.find_class(name)) return std::move(*found);
        if (name.empty()) throw Error("this asset has no class", "give it a className:t");
        const std::string guess = did_you_mean(name, application_.classes);
        throw Error(fmt::format("the class '{}' isn't among the types of {}", name, application_.file), guess);
    }

    /// A fragment may look like a legacy asset, or have a dot in its name.
    bool is_only_included(const Description& asset) const {
        if (asset.rule || !files_.included.contains(asset.file)) return false;
        const std::string_view last = extension_of(without_extension(asset.file));
        return last.empty() || (fold_case(last) != ".res" && !application_.find_class(std::string(last.substr(1))));
    }

    void admit(Description asset) {
        const auto [entry, is_new] =
            positions_.emplace(fold_case(asset.name + '/' + asset.class_name), found_.assets.size());
        if (is_new) return found_.assets.push_back(std::move(asset));

        Description& older = found_.assets[entry->second];
        if (asset.rule && (!older.rule || asset.rule->yields_to_older)) return;
        if (older.rule && (!asset.rule || asset.rule->replaces_older)) {
            older = std::move(asset);
            return;
        }
        give_problem(older, Error(Place{asset.file},
                                  fmt::format("'{}' and '{}' both make the {} '{}'", older.file, asset.file,
                                              asset.class_name, asset.name),
                                  "rename one: folders don't keep names apart"));
    }

    const Application& application_;
    BlkFiles& files_;
    /// The real paths of Smelt's own folders.
    std::vector<std::string> excluded_;
    std::vector<Description> candidates_;
    std::unordered_map<std::string, std::size_t> positions_;
    Found found_;
};

} // namespace

bool Description::is(std::string_view folded_class) const {
    return project::is_named(class_name, folded_class);
}

blk::Block Description::resolved() const {
    blk::Block block = *parameters;
    if (rule && !rule->reads_source && !block.find("name"))
        block.parameters.insert(block.parameters.begin(), {"name", blk::Type::Text, std::string(file_name_of(file))});
    return block;
}

Found find_assets(const Application& application, BlkFiles& files, std::vector<std::string> excluded) {
    return Finder(application, files, std::move(excluded)).run();
}

} // namespace smelt::dagor
