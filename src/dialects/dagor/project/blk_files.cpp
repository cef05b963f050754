#include "dialects/dagor/project/blk_files.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "os/absolute.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"
#include "project/config.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::dagor {

std::string read_text(const std::string& path) {
    const os::InputFile file(path);
    if (file.size() > blk::most_bytes)
        throw Error(Place{path}, "a BLK may come to " + describe_size(blk::most_bytes) + " at most");
    return std::string(as_text(file.read_all()));
}

BlkFiles BlkFiles::around(const std::string& path) {
    const std::string absolute = os::absolute_path(path);
    for (std::string folder(folder_of(absolute));; folder.resize(folder_of(folder).size())) {
        if (const auto application = os::find_file(folder, std::string(project::dagor_file_name))) {
            BlkFiles files(folder);
            if (join_path(folder, *application) != absolute)
                files.mount(files.fresh().read(join_path(folder, *application)));
            return files;
        }
        if (folder == "/") return BlkFiles(std::string(folder_of(path)));
    }
}

void BlkFiles::mount(const blk::Block& application) {
    sdk_folder_ = normal_path(application.block("SDK").text("sdk_folder", sdk_folder_));
    const blk::Block& points = application.block("mountPoints");
    for (const blk::Parameter& point : points.parameters) mounts_.emplace(fold_case(point.name), point.text());
    for (const blk::Block& point : points.blocks) mounts_.emplace(fold_case(point.name), point.text("forSource"));
}

BlkFiles BlkFiles::fresh() const {
    BlkFiles files(root_);
    files.sdk_folder_ = sdk_folder_;
    files.mounts_ = mounts_;
    return files;
}

blk::Block BlkFiles::read(const std::string& path) {
    return blk::read(read_text(path), path, host());
}

blk::Host BlkFiles::host() {
    return {std::bind_front(&BlkFiles::find_included, this), std::bind_front(&BlkFiles::warn, this)};
}

std::set<std::string> BlkFiles::with_includers(const std::string& file) const {
    std::set<std::string> all;
    for (std::vector<std::string> waiting{file}; !waiting.empty();) {
        const auto [one, is_new] = all.insert(std::move(waiting.back()));
        waiting.pop_back();
        if (const auto above = includers_.find(*one); is_new && above != includers_.end())
            waiting.insert(waiting.end(), above->second.begin(), above->second.end());
    }
    return all;
}

void BlkFiles::warn(Place place, std::string message) {
    if (warned_.insert(to_string(place) + message).second)
        warnings.push_back({Severity::Warning, std::move(place), std::move(message)});
}

std::optional<blk::Included> BlkFiles::find_included(const std::string& written, const std::string& from) {
    std::string slashed = written;
    std::ranges::replace(slashed, '\\', '/');
    for (const std::string& candidate : candidates_for(slashed, from)) {
        const auto found = os::find_file("", normal_path(candidate));
        included.insert(found.value_or(normal_path(candidate)));
        if (!found) continue;
        includers_[*found].insert(from);
        return blk::Included{*found, read_text(*found)};
    }
    return std::nullopt;
}

std::vector<std::string> BlkFiles::candidates_for(std::string_view path, const std::string& from) const {
    const std::string sdk = join_path(root_, sdk_folder_);
    if (path.starts_with('#')) {
        // The engine starts at application.blk, and its manual at develop/.
        const std::string_view rest = trim(path.substr(1), "/");
        return {join_path(root_, rest), join_path(sdk, rest)};
    }
    if (!path.starts_with('%')) return {join_path(folder_of(from), path)};

    // One mount point may lead to another, though not to itself.
    std::string rest(path);
    for (std::size_t hops = 0; rest.starts_with('%'); ++hops) {
        const std::string name = rest.substr(0, rest.find('/'));
        const std::string below(trim(std::string_view(rest).substr(name.size()), "/"));
        if (fold_case(name) == "%appdir") return {join_path(root_, below)};
        const auto mount = mounts_.find(fold_case(name));
        if (mount == mounts_.end() || hops > mounts_.size())
            throw Error(fmt::format("the mount point {} leads nowhere", name),
                        "give it a folder in application.blk's mountPoints{}");
        rest = join_path(mount->second, below);
    }
    return {join_path(sdk, rest)};
}

} // namespace smelt::dagor
