#include "engine/output_folder.hpp"

#include "base/paths.hpp"
#include "engine/freshness.hpp"
#include "engine/staging.hpp"
#include "os/folders.hpp"

#include <fmt/core.h>

namespace smelt::engine {
namespace {

std::unordered_map<std::string_view, const Product*> by_name(const std::vector<Product>& products) {
    std::unordered_map<std::string_view, const Product*> index;
    for (const Product& product : products) index[product.name] = &product;
    return index;
}

Error in_the_way(const std::string& path) {
    return Error(fmt::format("'{}' is in the way, and Smelt didn't write it", path), "move or delete it");
}

void remove_unless_it_holds_files(const std::string& folder) {
    for (const os::FolderEntry& entry : os::list_folder(folder)) {
        if (entry.is_folder && !entry.is_link) remove_unless_it_holds_files(join_path(folder, entry.name));
    }
    os::remove_empty_folders(folder, std::string(folder_of(folder)));
}

os::FileStamp put_in_place(os::StagedFile& file, const std::string& path) try {
    return file.commit(path);
} catch (const Error&) {
    if (!os::is_folder(path)) throw;
    // A kill can come between making a folder and filling it, or between emptying one and removing it.
    remove_unless_it_holds_files(path);
    if (os::is_folder(path)) throw in_the_way(path);
    return file.commit(path);
}

} // namespace

OutputFolder::OutputFolder(Workspace& workspace, std::string platform)
    : workspace_(workspace), platform_(std::move(platform)), folder_(workspace.platform_folder(platform_)),
      staging_folder_(staging_folder_in(folder_)) {}

std::unordered_map<std::string, int>& OutputFolder::holders() {
    if (holders_) return *holders_;
    const RecordTable& table = workspace_.state().table(platform_);
    holders_.emplace().reserve(table.size());
    Record record;
    for (const auto name : table.names()) {
        table.find(name, record);
        for (const Product& product : record.products) ++(*holders_)[product.name];
    }
    return *holders_;
}

OutputFolder::~OutputFolder() {
    if (!workspace_.read_only()) os::remove_empty_folders(staging_folder_, folder_);
}

void OutputFolder::replace(const std::string& asset, std::vector<Product>& held, Record& next, const BlobSource& blob) {
    // All that is likely to fail comes first, while the last good products are whole.
    std::vector<std::pair<Product*, os::StagedFile>> staged;
    auto before = by_name(held);
    bool has_new_names = false;
    for (Product& product : next.products) {
        const Product* old = before[product.name];
        has_new_names |= !old;
        if (is_in_place(product, old) || workspace_.read_only()) continue;
        staged.emplace_back(&product, os::StagedFile(staging_folder_, blob(product.digest)));
    }

    const std::lock_guard lock(mutex_);
    if (has_new_names) workspace_.journal().note(platform_, asset, next);
    const auto after = by_name(next.products);
    release_locked(held, [&](const Product& product) { return !after.contains(product.name); });
    if (has_new_names) {
        for (const Product& product : held) --holders()[product.name];
        for (const Product& product : next.products) {
            ++holders()[product.name];
            removed_.erase(product.name);
        }
    }
    held = next.products;
    for (auto& [product, file] : staged) product->stamp = put_in_place(file, join_path(folder_, product->name));
}

bool OutputFolder::is_in_place(Product& product, const Product* before) {
    const std::string path = join_path(folder_, product.name);
    const auto stamp = os::stamp_of(path);
    if (!stamp) return false;

    const bool untouched = before && before->stamp == *stamp;
    os::FileStamp found_stamp = *stamp;
    if ((untouched ? before->digest : digest_of_file(path, found_stamp)) == product.digest) {
        product.stamp = found_stamp;
        return true;
    }

    const std::lock_guard lock(mutex_);
    // Only a dry run sees a file that it has removed, or a product whose bytes it doesn't know.
    if (before || holders()[product.name] > 0 || removed_.contains(product.name) || product.digest == Digest{})
        return false;
    throw in_the_way(path);
}

void OutputFolder::release(std::vector<Product>& held, const std::function<bool(const Product&)>& unwanted) {
    const std::lock_guard lock(mutex_);
    release_locked(held, unwanted);
}

void OutputFolder::release_locked(std::vector<Product>& held, const std::function<bool(const Product&)>& unwanted) {
    for (std::size_t i = held.size(); i-- > 0;) {
        if (!unwanted(held[i])) continue;
        const std::string& name = held[i].name;
        if (holders()[name] == 1) {
            const std::string path = join_path(folder_, name);
            if (workspace_.read_only() ? os::stamp_of(path).has_value() : os::remove_file(path)) removed_.insert(name);
            if (!workspace_.read_only()) os::remove_empty_folders(std::string(folder_of(path)), folder_);
        }
        --holders()[name];
        workspace_.journal().forget();
        held.erase(held.begin() + static_cast<std::ptrdiff_t>(i));
    }
}

std::vector<std::string> OutputFolder::removed() const {
    std::vector<std::string> paths;
    paths.reserve(removed_.size());
    for (const std::string& name : removed_) paths.push_back(join_path(platform_, name));
    return paths;
}

} // namespace smelt::engine
