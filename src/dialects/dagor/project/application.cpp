#include "dialects/dagor/project/application.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "os/absolute.hpp"
#include "os/folders.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace smelt::dagor {
namespace {

constexpr const char* usual_base = "develop/assets";

/// In the disk's spelling, if it is there.
std::string folder_named(const std::string& written) {
    constexpr std::string_view root = "%appdir/";
    std::string path = normal_path(written);
    if (fold_case(path).starts_with(root)) path.erase(0, root.size());
    return os::find_folder("", path).value_or(path);
}

std::string common_folder(std::span<const std::string> folders) {
    std::string common = os::absolute_path(folders.front());
    for (const std::string& folder : folders) {
        while (!is_within(os::absolute_path(folder), common)) common.resize(folder_of(common).size());
    }
    return path_between("", common);
}

bool is_above_root(const std::string& folder) {
    return !folder.empty() && is_within(os::working_folder(), os::absolute_path(folder));
}

auto find_any_case(const std::vector<std::string>& names, const std::string& name) {
    return std::ranges::find(names, fold_case(name), fold_case);
}

} // namespace

std::string path_between(const std::string& folder, const std::string& path) {
    return normal_path(
        std::filesystem::path(os::absolute_path(path)).lexically_relative(os::absolute_path(folder)).string());
}

std::vector<std::string> Platform::names() const {
    if (profile.empty()) return {target};
    return {target + '~' + profile, profile, target};
}

Platform platform_for(const project::Config& config, const std::string& name) {
    static const std::map<std::string, std::string> targets{{"pc", "PC"}, {"ios", "iOS"}, {"android", "and"}};
    const auto known = targets.find(config.platforms.at(name).lineage.front());
    if (known == targets.end()) return {name};
    return {known->second, known->first == name ? "" : name};
}

Application::Application(BlkFiles& files) {
    const auto found = os::find_file("", std::string(project::dagor_file_name));
    if (!found)
        throw Error(Place{std::string(project::project_file_name)},
                    "a project of dialect dagor needs an application.blk");
    file = *found;
    const blk::Block whole = files.read(file);
    files.mount(whole);
    const blk::Block& assets = whole.block("assets");
    classes = assets.block("types").texts("type");
    exporting = assets.block("export");
    building = assets.block("build");
    for (const blk::Parameter& base : assets.parameters) {
        if (base.name != "base") continue;
        std::string folder = folder_named(base.text());
        // Taken for an empty folder, an unmounted drive would cost every product.
        if (!os::is_folder(folder)) throw Error(base.place, fmt::format("there is no folder '{}'", base.text()));
        if (std::ranges::count(bases, folder) == 0) bases.push_back(std::move(folder));
    }
    if (bases.empty()) bases.push_back(folder_named(usual_base));
}

std::optional<std::string> Application::find_class(const std::string& name) const {
    const auto found = find_any_case(classes, name);
    if (found != classes.end()) return *found;
    return classes.empty() && !name.empty() ? std::optional(name) : std::nullopt;
}

bool Application::exports(const std::string& class_name) const {
    const blk::Block* types = exporting.find_block("types");
    const auto is_it = [&](const blk::Parameter& one) {
        return one.name == "type" && fold_case(one.text()) == fold_case(class_name);
    };
    return !types || std::ranges::any_of(types->parameters, is_it);
}

std::string Application::source_folder() const {
    std::string common = common_folder(bases);
    if (is_above_root(common)) return bases.front();
    return common;
}

std::string Application::output_folder(const std::string& usual) const {
    std::vector<std::string> folders;
    for (const blk::Parameter& one : exporting.block("destination").parameters) {
        if (one.type == blk::Type::Text) folders.push_back(folder_named(one.text()));
    }
    if (folders.empty()) return usual;
    std::string common = common_folder(folders);
    if (is_within(common, usual) || is_within(os::absolute_path(source_folder()), os::absolute_path(common)))
        return usual;
    return common;
}

std::optional<std::string> Application::destination_of(const Platform& platform) const {
    std::vector<std::string> names = platform.names();
    // A profile mustn't overwrite its target's products.
    if (!platform.profile.empty()) names.pop_back();
    for (const std::string& name : names) {
        for (const blk::Parameter& one : exporting.block("destination").parameters) {
            if (fold_case(one.name) == fold_case(name)) return folder_named(one.text());
        }
    }
    return std::nullopt;
}

} // namespace smelt::dagor
