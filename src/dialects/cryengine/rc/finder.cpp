#include "dialects/cryengine/rc/finder.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "edit/relative_path.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <memory>
#include <set>

namespace smelt::cryengine::rc {
namespace {

constexpr const char* wildcards = "*?";

/// Matches a whole path, or if it has no slash a file's name. `*` takes in slashes too.
class Mask {
public:
    explicit Mask(const std::string& text, bool is_for_paths = false)
        : is_for_names_(!is_for_paths && text.find('/') == text.npos),
          pattern_(std::make_unique<RE2>(expression_for(text), RE2::Quiet)) {}

    /// The name, and then what each wildcard stood for.
    std::optional<std::vector<std::string>> match(std::string_view path) const {
        const std::string subject = compose(is_for_names_ ? file_name_of(path) : path);
        std::vector<re2::StringPiece> groups(std::max(pattern_->NumberOfCapturingGroups(), 0) + 1);
        if (!pattern_->Match(subject, 0, subject.size(), RE2::ANCHOR_BOTH, groups.data(),
                             static_cast<int>(groups.size())))
            return std::nullopt;
        std::vector<std::string> parts(groups.begin(), groups.end());
        parts.front() = path;
        return parts;
    }

private:
    static std::string expression_for(const std::string& text) {
        // As on Windows, this takes names with no dot too.
        if (text == "*.*") return R"((?s)(.*?)(?:\.([^.]*))?)";
        std::string expression = "(?is)";
        for (const char c : compose(text)) expression += c == '*' ? "(.*)" : c == '?' ? "(.)" : RE2::QuoteMeta({&c, 1});
        return expression;
    }

    bool is_for_names_;
    std::unique_ptr<RE2> pattern_;
};

bool takes_any_type(const std::string& mask) {
    return mask.ends_with('*');
}

std::string below(const std::string& root, const std::string& path) {
    return std::string(trim(std::string_view(path).substr(root.size()), "/"));
}

std::string reformat(const std::string& format, std::span<const std::string> parts) {
    std::string name;
    for (std::size_t at = 0; at < format.size(); ++at) {
        const bool is_slot = format[at] == '{' && at + 2 < format.size() &&
                             std::isdigit(static_cast<unsigned char>(format[at + 1])) && format[at + 2] == '}';
        const std::size_t slot = is_slot ? format[at + 1] - '0' : 0;
        if (slot >= parts.size())
            throw Error(fmt::format("/listformat has {{{}}}, but the mask has fewer wildcards", slot));
        name += is_slot ? parts[slot] : std::string(1, format[at]);
        if (is_slot) at += 2;
    }
    return name;
}

class Finder {
public:
    explicit Finder(const Job& job) : job_(job), options_(job.options) {
        for (const std::string& root : options_.list("sourceroot")) {
            roots_.push_back(options_.locate_folder(root));
            if (!os::is_folder(roots_.back()))
                throw Error(fmt::format("the source root '{}' is no folder", roots_.back()));
        }
        for (const std::string& mask : options_.list("exclude")) excluded_.emplace_back(options_.translate(mask));
    }

    std::vector<Source> run() && {
        for (const std::string& list : options_.list("listfile")) add_list(options_.locate(list));
        if (options_.has("listfile")) return std::move(found_);
        for (const std::string& spec : split_list(job_.filespec)) add_spec(options_.translate(spec));
        return std::move(found_);
    }

private:
    /// Where a user's path may lead, the likeliest first. Each comes with the source root that it lies in, if any.
    std::vector<std::pair<std::string, std::string>> places_of(const std::string& path) const {
        std::vector<std::pair<std::string, std::string>> places;
        const auto add = [&](const std::string& candidate) {
            const std::string place = options_.locate(candidate);
            const auto root =
                std::ranges::find_if(roots_, [&](const std::string& one) { return is_within(place, one); });
            if (root != roots_.end() || roots_.empty() || path.starts_with('/'))
                places.emplace_back(root == roots_.end() ? "" : *root, place);
        };
        for (const std::string& root : roots_) add(join_path(root, path));
        add(path);
        return places;
    }

    void add_spec(const std::string& spec) {
        const std::size_t wildcard = spec.find_first_of(wildcards);
        if (wildcard != spec.npos) {
            const std::size_t slash = spec.rfind('/', wildcard);
            add_matches(spec.substr(0, slash + 1), spec.substr(slash + 1));
            return;
        }
        if (add_file(spec)) return;
        const auto places = places_of(spec);
        if (std::ranges::any_of(places, [](const auto& place) { return os::is_folder(place.second); })) {
            add_matches(spec, "*.*");
        } else if (!add_matches(std::string(folder_of(spec)), std::string(file_name_of(spec)))) {
            report_missing(spec);
        }
    }

    bool add_file(const std::string& path) {
        const auto places = places_of(path);
        const auto found =
            std::ranges::find_if(places, [](const auto& place) { return os::stamp_of(place.second).has_value(); });
        if (found == places.end()) return false;
        const std::string root = found->first.empty() ? std::string(folder_of(found->second)) : found->first;
        add({root, below(root, found->second)});
        return true;
    }

    bool add_matches(const std::string& folder, const std::string& text) {
        const Mask mask(text);
        bool has_any = false;
        for (const auto& [given_root, place] : places_of(folder)) {
            const std::string& root = given_root.empty() ? place : given_root;
            const bool recursive = options_.flag("recursive", true) || text.find('/') != text.npos;
            for (const std::string& name : list_tree(job_, root, place, recursive)) {
                if (!mask.match(below(place, join_path(root, name)))) continue;
                has_any = true;
                add({root, name, takes_any_type(text)});
            }
        }
        return has_any;
    }

    void add_list(const std::string& file) try {
        std::vector<Mask> masks;
        for (const std::string& mask : split_list(job_.filespec.empty() ? "*.*" : job_.filespec))
            masks.emplace_back(options_.translate(mask), mask.starts_with('*'));
        const Bytes text = os::read_file(file);
        for (const std::string_view line : lines_of(as_text(text))) {
            if (line.starts_with('@')) {
                job_.session.log.report({.place = {file}, .message = "lists inside .pak files are not supported"},
                                        file);
                continue;
            }
            const auto quoted = split(line, '"');
            const std::string folder(quoted.size() >= 5 ? quoted[1] : "");
            const std::string name = options_.translate(quoted.size() >= 5   ? quoted[3]
                                                        : quoted.size() >= 3 ? quoted[1]
                                                                             : line);
            for (const Mask& mask : masks) {
                if (const auto parts = mask.match(name)) add_listed(folder, *parts);
            }
        }
    } catch (const Error& error) {
        throw error.at({file});
    }

    void add_listed(const std::string& folder, std::span<const std::string> parts) {
        for (const std::string& format : split_list(options_.text("listformat", "{0}"))) {
            const std::string name = options_.translate(reformat(format, parts));
            const bool is_rooted = !folder.empty() || (roots_.empty() && stays_inside(normal_path(name)));
            const std::string root = options_.locate(folder), path = options_.locate(join_path(root, name));
            if (is_rooted && is_within(path, root) && os::stamp_of(path)) {
                add({root, below(root, path)});
            } else if (!add_file(join_path(options_.translate(folder), name))) {
                report_missing(join_path(folder, name));
            }
        }
    }

    void add(Source source) {
        if (std::ranges::any_of(excluded_, [&](const Mask& mask) {
                return mask.match(source.name) || mask.match(edit::relative_path(here_, source.path()));
            }))
            return;
        // With several source roots, the first to have a name provides it.
        if (seen_.insert(roots_.size() > 1 ? join_path(job_.target_root(source), source.name) : source.path()).second)
            found_.push_back(std::move(source));
    }

    void report_missing(const std::string& name) const {
        if (!options_.flag("skipmissing"))
            job_.session.log.report({.message = fmt::format("there is no file '{}'", name)});
    }

    const Job& job_;
    const Options& options_;
    const std::string here_ = os::working_folder();
    std::vector<std::string> roots_;
    std::vector<Mask> excluded_;
    std::set<std::string> seen_;
    std::vector<Source> found_;
};

} // namespace

std::vector<std::string> list_tree(const Job& job, const std::string& root, const std::string& folder, bool recursive) {
    std::vector<std::string> names;
    // Also against links that lead in a loop.
    std::set<std::string> visited{os::real_path(job.target_root({root})), os::real_path(folder)};
    for (std::vector open{folder}; !open.empty();) {
        const std::string next = std::move(open.back());
        open.pop_back();
        if (!os::is_folder(next)) continue;
        for (const os::FolderEntry& entry : os::list_folder(next)) {
            if (entry.name.starts_with('.')) continue;
            const std::string path = join_path(next, entry.name);
            if (!entry.is_folder) names.push_back(below(root, path));
            if (entry.is_folder && recursive && visited.insert(os::real_path(path)).second) open.push_back(path);
        }
    }
    std::ranges::sort(names);
    return names;
}

std::vector<Source> find_sources(const Job& job) {
    return Finder(job).run();
}

} // namespace smelt::cryengine::rc
