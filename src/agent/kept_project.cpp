#include "agent/kept_project.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "engine/roster.hpp"
#include "os/editing.hpp"
#include "os/file_clock.hpp"
#include "os/folders.hpp"
#include "os/search_path.hpp"
#include "project/file_names.hpp"

#include <algorithm>

namespace smelt::agent {
namespace {

using Link = Dependents::Link;
constexpr std::hash<std::string_view> hash;

bool holds_settings(std::string_view path) {
    return project::ends_with_any_case(path, ".asset") || project::is_named(file_name_of(path), ".smelt.toml");
}

bool can_be_made(const engine::Asset& asset) {
    return !asset.problem && (asset.source.empty() || os::stamp_of(asset.source));
}

void pin(engine::Catalog& catalog, std::set<std::string> names) {
    for (engine::Asset& asset : catalog.assets) {
        if (names.erase(asset.name) > 0 && (!asset.requested || can_be_made(asset))) asset.on_demand = false;
    }
    for (const std::string& name : names) {
        auto made = catalog.make_asset(name);
        if (made && made->name == name && can_be_made(*made)) catalog.assets.push_back(std::move(*made));
    }
}

} // namespace

KeptProject::KeptProject(const front::Opening& opening, const std::set<std::string>& pinned, std::int64_t started_ns)
    : Project(opening), root(os::working_folder()) {
    engine::recall_requested(workspace, catalog());
    if (!pinned.empty()) pin(catalog(), pinned);

    add_project_file(std::string(script::script_file_name), script != nullptr);
    add_project_file(std::string(project::project_file_name), config.scans_sources);
    for (const std::string& file : extensions.plugin_files) add_project_file(file, true);
    for (const std::string& file : included_files()) add_project_file(file);

    std::vector<Dependents::Entry> entries;
    link_hashes_.resize(catalog().assets.size());
    for (std::size_t position = 0; position < catalog().assets.size(); ++position) {
        const std::string source = absolute(asset(position).source);
        entries.emplace_back(Link::Reads, source, position);
        scanned_.push_back(hash(source));
        const bool is_listed = !asset(position).problem && source.ends_with('/' + asset(position).name);
        // A script lists files before the scan does, and may have missed one that came in between.
        if ((!is_listed && !os::stamp_of(source)) || ((!is_listed || script) && os::changed_since(source, started_ns)))
            doubtful_.insert(source);
        if (is_source_among_products(source)) sources_among_products_.insert(source);
        learn(position, entries);
    }
    for (const std::string& name : inventory.unmatched) {
        const std::string path = join_path(source_, name);
        scanned_.push_back(hash(path));
        if (script && os::changed_since(path, started_ns)) doubtful_.insert(path);
    }
    std::ranges::sort(scanned_);
    dependents.add(std::move(entries));
}

std::string KeptProject::absolute(std::string_view path) const {
    return normal_path(join_path(root, path));
}

std::string KeptProject::path_of(const std::string& product, std::size_t platform) const {
    return join_path(workspace.platform_folder(catalog().folder(platform)), product);
}

engine::Record KeptProject::record_of(engine::Target target) const {
    engine::Record record;
    workspace.state().find_latest(catalog().folder(target.platform), asset(target.asset).name, record);
    return record;
}

std::vector<std::string> KeptProject::included_files() const {
    std::vector<std::string> files = dialect() ? dialect()->project_files() : std::vector<std::string>();
    if (script) std::ranges::copy(script->declarations().files, std::back_inserter(files));
    return files;
}

void KeptProject::add_project_file(const std::string& path, std::optional<bool> was_there) {
    const auto found = os::find_file("", path);
    const std::string file = absolute(found.value_or(path));
    project_files_.insert(fold_case(file));
    outside_files_[file] = was_there.value_or(found.has_value());
}

bool KeptProject::learn(const engine::Report& report) {
    std::vector<Dependents::Entry> entries;
    bool relinked = false;
    for (const engine::AssetReport& one : report.assets) {
        if (const auto position = index.find_exactly(one.name)) relinked |= learn(*position, entries);
    }
    dependents.add(std::move(entries));
    return relinked;
}

bool KeptProject::learn(std::size_t position, std::vector<Dependents::Entry>& entries) {
    std::size_t links = 0;
    const auto link = [&](Link how, std::string_view name) { links += entries.emplace_back(how, name, position).key; };
    for (std::size_t platform = 0; platform < catalog().platforms.size(); ++platform) {
        const engine::Record record = record_of({position, platform});
        if (!record.source.name.empty()) learn_file(record.source, position, entries);
        for (const engine::Input& input : record.inputs) {
            using Kind = engine::Input::Kind;
            if (input.kind == Kind::File) learn_file(input, position, entries);
            if (input.kind == Kind::Program) learn_program(input, position, entries);
            if (input.kind == Kind::Embed) link(Link::Embeds, input.name);
        }
        for (const std::string& name : record.requirements) link(Link::Requires, name);
        for (const engine::Product& product : record.products)
            link(Link::Makes, absolute(path_of(product.name, platform)));
        // Letting go of a contested name mends its rival.
        for (const std::string& name : record.withheld) links += hash(name);
    }
    return std::exchange(link_hashes_[position], links) != links;
}

void KeptProject::learn_file(const engine::Input& input, std::size_t position,
                             std::vector<Dependents::Entry>& entries) {
    const std::string path = absolute(input.name);
    entries.emplace_back(Link::Reads, path, position);
    const bool is_outside = !is_in_source_tree(path);
    if (is_outside) outside_files_.emplace(path, input.digest.has_value());
    if (is_outside || (input.digest && os::has_several_names(path))) unwatched_.insert(position);
}

void KeptProject::learn_program(const engine::Input& input, std::size_t position,
                                std::vector<Dependents::Entry>& entries) {
    const auto [known, is_new] = programs_.try_emplace(input.name);
    if (is_new) {
        const auto found = os::find_program("", input.name);
        for (const std::string& place : os::places_of_program(input.name)) {
            const std::string& path = known->second.emplace_back(absolute(place));
            const bool is_the_one = !found || place == *found;
            if (!is_in_source_tree(path))
                outside_files_.emplace(path, is_the_one ? input.digest.has_value() : os::stamp_of(path).has_value());
        }
    }
    for (const std::string& path : known->second) entries.emplace_back(Link::Reads, path, position);
    unwatched_.insert(position);
}

bool KeptProject::is_in_source_tree(std::string_view path) const {
    const std::string& top = is_source_among_products(path) ? output_ : source_;
    return is_within(path, top) && folder_of(path).find("/.", top.size()) == path.npos;
}

bool KeptProject::is_source_among_products(std::string_view path) const {
    return dialect() && is_within(path, output_) && dialect()->is_source_among_products(path);
}

bool KeptProject::is_output(std::string_view path) const {
    return is_within(path, output_) && !(is_within(source_, output_) && is_within(path, source_)) &&
           !is_source_among_products(path);
}

bool KeptProject::has_lost_sources(const std::string& folder) const {
    const auto first = sources_among_products_.lower_bound(folder + '/');
    const auto last = sources_among_products_.lower_bound(folder + static_cast<char>('/' + 1));
    return std::any_of(first, last, [](const std::string& source) { return !os::stamp_of(source); });
}

bool KeptProject::has_new_sources(const std::string& folder) const try {
    return std::ranges::any_of(os::list_folder(folder), [&](const os::FolderEntry& entry) {
        const std::string path = join_path(folder, entry.name);
        if (entry.is_folder) return !entry.is_link && has_new_sources(path);
        return is_source_among_products(path) && !sources_among_products_.contains(path);
    });
} catch (const Error&) {
    return false;
}

void KeptProject::judge_source(const std::string& path, os::Change change, Impact& impact) const {
    const auto readers = dependents.find(Link::Reads, path);
    impact.edited.insert(readers.begin(), readers.end());
    // Builds make and remove folders there too.
    if (dialect() && change.is_folder && change.structural && is_output(path))
        impact.reshapes |= has_lost_sources(path) || has_new_sources(path);
    if (is_output(path) || is_within(path, cache_)) return;
    if (project_files_.contains(fold_case(path))) impact.reshapes = true;

    const std::string_view name = file_name_of(path);
    if (change.is_folder || !is_in_source_tree(path)) {
        // Outside the sources, only the folders on the way to a watched file are reported.
        const bool is_ours = name == ".smelt" || (is_within(output_, path) && !is_within(source_, path));
        impact.reshapes |= change.is_folder && change.structural && !is_ours;
        return;
    }
    if (dialect() ? dialect()->holds_settings(path) : holds_settings(path)) {
        const auto adjusted = dependents.find(Link::Reads, without_extension(path));
        impact.edited.insert(adjusted.begin(), adjusted.end());
        impact.reshapes = true;
    }
    if (project::is_passed_over(name)) return;

    const bool exists = os::stamp_of(path).has_value();
    if (exists && os::has_several_names(path)) impact.reshapes = true;
    // Whatever came and went, such as an editor's temporary file, was never seen. But a script may have listed it.
    const bool was_scanned = std::ranges::binary_search(scanned_, hash(path));
    if (change.structural && (was_scanned ? !exists || doubtful_.contains(path) : exists || script))
        impact.reshapes = true;
}

void KeptProject::judge_products(const std::map<std::string, os::Change>& changes, Impact& impact) const {
    std::set<std::size_t> suspects;
    std::set<std::string_view> folders;
    for (const auto& [path, change] : changes) {
        if (change.is_folder && change.structural && (is_output(path) || is_within(output_, path)))
            folders.insert(path);
        for (const std::size_t position : dependents.find(Link::Makes, path)) suspects.insert(position);
    }
    const auto is_in_one = [&](std::string_view path) {
        while (path.size() > 1 && !folders.contains(path)) path = folder_of(path);
        return path.size() > 1;
    };
    for (std::size_t i = 0; !folders.empty() && i < catalog().assets.size() * catalog().platforms.size(); ++i) {
        const engine::Target target{i / catalog().platforms.size(), i % catalog().platforms.size()};
        for (const engine::Product& product : record_of(target).products) {
            if (is_in_one(absolute(path_of(product.name, target.platform)))) suspects.insert(target.asset);
        }
    }
    for (const std::size_t position : suspects) judge_products_of(position, impact);
}

void KeptProject::judge_products_of(std::size_t position, Impact& impact) const {
    for (std::size_t platform = 0; platform < catalog().platforms.size(); ++platform) {
        const engine::Record record = record_of({position, platform});
        // One that only lost a name to another still makes the rest.
        if (record.failed && record.withheld.empty()) continue;
        for (const engine::Product& product : record.products) {
            const auto stamp = os::stamp_of(path_of(product.name, platform));
            if (stamp != product.stamp) (stamp ? impact.overwritten : impact.robbed).insert(position);
        }
    }
}

void KeptProject::add_embedders(std::set<std::size_t>& assets) const {
    for (std::vector open(assets.begin(), assets.end()); !open.empty();) {
        const std::size_t next = open.back();
        open.pop_back();
        for (const std::size_t embedder : dependents.find(Link::Embeds, asset(next).name)) {
            if (assets.insert(embedder).second) open.push_back(embedder);
        }
    }
}

std::vector<std::size_t> KeptProject::makers_of(const std::string& product, std::size_t platform) const {
    std::vector<std::size_t> makers = dependents.find(Link::Makes, absolute(path_of(product, platform)));
    if (!makers.empty()) return makers;
    for (std::size_t position = 0; position < catalog().assets.size(); ++position) {
        const std::string_view stem = without_extension(asset(position).base_name());
        const bool is_named_after =
            product.starts_with(stem) && (product[stem.size()] == '.' || product[stem.size()] == '/');
        if (is_named_after || product == stem) makers.push_back(position);
    }
    return makers;
}

} // namespace smelt::agent
