#pragma once

#include "os/trail.hpp"
#include "project/scan.hpp"

namespace smelt::project {

/// One source folder, and once scanned what it holds.
struct Folder {
    const Folder* parent = nullptr;
    /// Relative to the source folder.
    std::string name;
    os::Trail trail;

    const RuleFile* rules = nullptr;
    Inventory found;
    /// Positions in `found` of the assets that aren't simply named after their file, and so may share a name.
    std::vector<std::size_t> specially_named;
    /// The asset files that have an `id`.
    std::vector<const AssetFile*> identified;
    std::vector<Folder> children;
    std::exception_ptr failure;
};

/// Turns files into assets, one folder at a time, from any number of threads.
class FolderScanner {
public:
    FolderScanner(const Config& config, const ScanOptions& options);

    /// Lists `folder.children` without scanning them. Its parents must have been scanned.
    void scan(Folder& folder);

private:
    struct Pass;

    engine::Recipes recipes_for(const Choice& choice);

    const Config& config_;
    const ScanOptions& options_;
    std::vector<std::string> excluded_;
    std::mutex mutex_;
    std::map<Choice, engine::Recipes> recipes_;
};

} // namespace smelt::project
